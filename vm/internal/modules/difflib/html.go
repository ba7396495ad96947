package difflib

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

var (
	htmlDiffType = object.NewType("difflib.HtmlDiff", htmlDiffClass{})

	// htmlOptions are the attributes that keep the arguments of HtmlDiff.
	htmlOptions = []*object.Str{object.Intern("_tabsize"), object.Intern("_wrapcolumn"), object.Intern("_linejunk"), object.Intern("_charjunk")}
)

// page is the output of make_file, with verbs for the charset and the table.
//
//go:embed page.html
var page string

const tableStart = `
    <table class="diff" id="difflib_chg_to%d__top"
           cellspacing="0" cellpadding="0" rules="groups" >
        <colgroup></colgroup> <colgroup></colgroup> <colgroup></colgroup>
        <colgroup></colgroup> <colgroup></colgroup> <colgroup></colgroup>
        `

type htmlDiffClass struct{}

func (htmlDiffClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def tabsize=, wrapcolumn=, linejunk=, charjunk=", func(t *thread, self value, a []value) error {
		for i, fallback := range []value{object.Int(8), object.None, object.None, isCharacterJunk.Value()} {
			if err := t.SetAttr(self, htmlOptions[i], a[i].Or(fallback)); err != nil {
				return err
			}
		}
		return nil
	})
	const signature = "def fromlines, tolines, fromdesc=, todesc=, context=, numlines="
	b.Method("make_table", signature, makeTable)
	b.Method("make_file", signature+", *, charset=", makeFile)
}

const defaultHTMLContext = 5

func makeFile(t *thread, self value, a []value) (value, error) {
	charset, err := t.StrArg(a[6].Or(t.NewStr("utf-8")), "encode() argument 'encoding'")
	if err != nil {
		return object.Nil, err
	}
	result, err := t.CallMethod(self, object.Intern("make_table"), a[0], a[1],
		a[2].Or(object.EmptyStr), a[3].Or(object.EmptyStr), a[4].Or(object.False), a[5].Or(object.Int(defaultHTMLContext)))
	if err == nil {
		result, err = t.Sprintf(page, charset.String(), t.Hold(result))
	}
	if err == nil {
		result, err = t.Encode(t.Hold(result).AsStr(), charset.String(), "xmlcharrefreplace")
	}
	if err != nil {
		return object.Nil, err
	}
	return t.Decode(t.Hold(result), charset.String(), "strict")
}

// tableCount numbers a run's tables, so that their anchors differ.
type tableCount struct {
	object.Header
	made int
}

var tableCountType = object.NewOpaqueType("difflib.table_count")

func (*tableCount) Type() *object.Type { return tableCountType }

// table writes the HTML of some rows.
type table struct {
	t      *thread
	out    object.Builder
	number int
	// isPartial is set when only context rows around each change are shown.
	isPartial bool
	context   int
}

func makeTable(t *thread, self value, a []value) (_ value, err error) {
	count := object.State(t, func() *tableCount { return &tableCount{} })
	w := &table{t: t, out: t.NewBuilder(), number: count.made}
	count.made++
	if w.isPartial, err = t.Flag(a[4], false); err != nil {
		return object.Nil, err
	}
	if w.context, err = toPosition(t, a[5], defaultHTMLContext); err != nil {
		return object.Nil, err
	}
	if w.context < 0 {
		return object.Nil, t.Unsupported("a diff with a negative number of context lines")
	}
	rows, err := w.rowsOf(self, a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	w.printf(tableStart, w.number)
	if err := cmp.Or(w.writeHead(a[2].Or(object.EmptyStr), a[3].Or(object.EmptyStr)), w.writeBody(rows)); err != nil {
		return object.Nil, err
	}
	return w.out.Str()
}

func (w *table) printf(format string, args ...any) { w.out.Add(fmt.Sprintf(format, args...)) }

func (w *table) rowsOf(self, from, to value) ([]row, error) {
	t := w.t
	options, err := attributes(t, self, htmlOptions...)
	if err != nil {
		return nil, err
	}
	files := [2]value{from, to}
	for i, lines := range files {
		if files[i], err = expandTabs(t, lines, options[0]); err != nil {
			return nil, err
		}
	}
	delta, err := ndiff(t, object.Nil, []value{files[0], files[1], options[2], options[3]})
	if err != nil {
		return nil, err
	}
	lines, err := t.Collect(delta)
	if err != nil {
		return nil, err
	}
	rows, err := align(t, lines.Items)
	if err != nil {
		return nil, err
	}
	if w.isPartial {
		rows = nearChanges(rows, w.context)
	}
	width, err := toPosition(t, options[1], 0)
	if err != nil || width <= 0 {
		return rows, err
	}
	return wrap(t, rows, width)
}

func (w *table) writeHead(from, to value) error {
	const heading = `<th class="diff_next"><br /></th><th colspan="2" class="diff_header">%s</th>`
	hasFrom, fromErr := w.t.Truth(from)
	hasTo, toErr := w.t.Truth(to)
	if err := cmp.Or(fromErr, toErr); err != nil || !hasFrom && !hasTo {
		return err
	}
	head, err := w.t.Sprintf("<thead><tr>"+heading+heading+"</tr></thead>", from, to)
	if err != nil {
		return err
	}
	return w.writeText(w.t.Hold(head).AsStr().String(), false)
}

// link is a row's part in the chain that leads from change to change.
type link struct {
	// anchor is one more than the number of the change that a link to this row shows.
	anchor int
	// label is zero if the row has no link to a target.
	label  byte
	target int
}

func (w *table) linksOf(rows []row) []link {
	links := make([]link, max(len(rows), 1))
	links[0].label = 'f'
	last, changes := 0, 0
	for i, r := range rows {
		if r.isChanged && (i == 0 || !rows[i-1].isChanged) {
			last, changes = i, changes+1
			links[max(i-w.context, 0)].anchor = changes
			links[i].label, links[i].target = 'n', changes
		}
	}
	links[last].label = 't'
	return links
}

func (w *table) writeLink(l link, withAnchor bool) {
	w.out.Add(`<td class="diff_next"`)
	if withAnchor && l.anchor > 0 {
		w.printf(` id="difflib_chg_to%d__%d"`, w.number, l.anchor-1)
	}
	w.out.AddByte('>')
	if l.label == 't' {
		w.printf(`<a href="#difflib_chg_to%d__top">t</a>`, w.number)
	} else if l.label != 0 {
		w.printf(`<a href="#difflib_chg_to%d__%d">%c</a>`, w.number, l.target, l.label)
	}
	w.out.Add("</td>")
}

func (w *table) writeBody(rows []row) error {
	w.out.Add("\n        <tbody>\n")
	for i, l := range w.linksOf(rows) {
		if len(rows) > 0 && rows[i].isGap {
			if i > 0 {
				w.out.Add("        </tbody>        \n        <tbody>\n")
			}
			continue
		}
		w.out.Add("            <tr>")
		for side := range 2 {
			w.writeLink(l, side == 0)
			if len(rows) == 0 {
				w.writeNotice()
			} else if err := w.writeCell(rows[i].cells[side], side); err != nil {
				return err
			}
		}
		w.out.Add("</tr>\n")
	}
	w.out.Add("        </tbody>\n    </table>")
	return nil
}

func (w *table) writeNotice() {
	notice := "Empty File"
	if w.isPartial {
		notice = "No Differences Found"
	}
	w.printf("<td></td><td>&nbsp;%s&nbsp;</td>", notice)
}

func (w *table) writeCell(c cell, side int) error {
	w.out.Add(`<td class="diff_header"`)
	switch c.number {
	case 0:
		w.out.Add(">")
	case continuation:
		w.out.Add(">>")
	default:
		w.printf(` id="%s%d_%d">%[3]d`, [...]string{"from", "to"}[side], w.number, c.number)
	}
	w.out.Add(`</td><td nowrap="nowrap">`)
	// Spaces at the end are kept, but no other white space.
	afterSpace := strings.LastIndexByte(c.text, ' ') + 1
	kind, err := text.KindOf(&w.t.Meter, c.text)
	if err != nil {
		return err
	}
	tail, err := kind.Strip(&w.t.Meter, c.text[afterSpace:], text.Right)
	if err == nil {
		err = cmp.Or(w.t.Tick(64), w.writeText(c.text[:afterSpace+len(tail)], true))
	}
	w.out.Add("</td>")
	return err
}

// substitutions has first those for all text, and then those that escape a file's.
var substitutions = [...][2]string{
	{markStart + "+", `<span class="diff_add">`}, {markStart + "-", `<span class="diff_sub">`},
	{markStart + "^", `<span class="diff_chg">`}, {markEnd, "</span>"}, {"\t", "&nbsp;"},
	{" ", "&nbsp;"}, {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"},
}

func (w *table) writeText(s string, escapes bool) error {
	pairs := substitutions[:]
	if !escapes {
		pairs = pairs[:len(pairs)-4]
	}
	for s != "" {
		old, written := s[:1], s[:1]
		for _, pair := range pairs {
			if strings.HasPrefix(s, pair[0]) {
				old, written = pair[0], pair[1]
			}
		}
		w.out.Add(written)
		if err := w.t.Tick(8); err != nil {
			return err
		}
		s = s[len(old):]
	}
	return nil
}
