package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// series is an engine's speed, as a multiple of CPython's, on each program that it can run.
type series struct {
	engine string
	speeds []float64
}

// peerSeries returns the engines other than CPython, the fastest first.
func (r *results) peerSeries() (all []series) {
	for _, name := range r.under("Peer/") {
		program, engine, _ := strings.Cut(name, "/")
		reference, ok := r.values["Peer/"+program+"/CPython"]
		if !ok || engine == "CPython" {
			continue
		}
		i := slices.IndexFunc(all, func(s series) bool { return s.engine == engine })
		if i < 0 {
			i, all = len(all), append(all, series{engine: engine})
		}
		all[i].speeds = append(all[i].speeds, reference["ns/op"]/r.values["Peer/"+name]["ns/op"])
	}
	slices.SortFunc(all, func(a, b series) int { return cmp.Compare(geometricMean(b.speeds), geometricMean(a.speeds)) })
	return all
}

const (
	chartWidth, plotLeft, plotRight = 760, 180, 720
	plotTop, rowHeight              = 84, 60
	ink, faint, grid, accent        = "#1f2328", "#59636e", "#d8dee4", "#0969da"
)

// canvas is an SVG with a logarithmic axis between two powers of ten.
type canvas struct {
	strings.Builder
	low, high float64
}

func (c *canvas) x(speed float64) float64 {
	return plotLeft + (plotRight-plotLeft)*(math.Log10(speed)-c.low)/(c.high-c.low)
}

func (c *canvas) text(x, y float64, size int, colour, anchor, text string) {
	_, _ = fmt.Fprintf(c, `<text x="%.1f" y="%.1f" font-size="%d" fill="%s" text-anchor="%s">%s</text>`+"\n", x, y, size, colour, anchor, text)
}

func (c *canvas) upright(x, top, bottom float64, width int, colour string) {
	_, _ = fmt.Fprintf(c, `<path d="M%.1f %.1fV%.1f" stroke="%s" stroke-width="%d"/>`+"\n", x, top, bottom, colour, width)
}

func (r *results) chart() string {
	all, c := r.peerSeries(), canvas{high: 1}
	for _, s := range all {
		c.low, c.high = min(c.low, math.Floor(math.Log10(slices.Min(s.speeds)))), max(c.high, math.Ceil(math.Log10(slices.Max(s.speeds))))
	}
	bottom := float64(plotTop + rowHeight*len(all))
	_, _ = fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" font-family="Helvetica, Arial, sans-serif">`+"\n", chartWidth, bottom+40)
	c.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	c.text(24, 34, 18, ink, "start", "Speed as a multiple of CPython's")
	c.text(24, 56, 13, faint, "start", "A dot is a program, and a bar the geometric mean. Further right is faster, on a log scale.")
	for power := c.low; power <= c.high; power++ {
		speed := math.Pow10(int(power))
		label, colour := fmt.Sprintf("%gx", speed), grid
		if power == 0 {
			label, colour = "1x: CPython", faint
		}
		c.upright(c.x(speed), plotTop-6, bottom, 1, colour)
		c.text(c.x(speed), bottom+20, 13, faint, "middle", label)
	}
	for i, s := range all {
		c.row(s, float64(plotTop+rowHeight*i+rowHeight/2), len(r.under("Command/tuned/")))
	}
	return c.String() + "</svg>\n"
}

func (c *canvas) row(s series, y float64, programs int) {
	colour, mean := faint, geometricMean(s.speeds)
	if s.engine == "capy" {
		colour = accent
	}
	c.text(24, y, 15, ink, "start", s.engine)
	c.text(24, y+17, 12, faint, "start", fmt.Sprintf("runs %d of %d programs", len(s.speeds), programs))
	for _, speed := range s.speeds {
		_, _ = fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="5" fill="%s" fill-opacity="0.4"/>`+"\n", c.x(speed), y+4, colour)
	}
	c.upright(c.x(mean), y-8, y+16, 3, ink)
	_, _ = fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="60" height="17" fill="#fff"/>`+"\n", c.x(mean)-30, y-26) // hides the grid behind the label
	c.text(c.x(mean), y-13, 14, ink, "middle", fmt.Sprintf("%.2gx", mean))
}
