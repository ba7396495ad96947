package datetime

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("datetime.date", &date{})
	c.Kind("datetime.time", &timeOfDay{})
	c.Kind("datetime.datetime", &dateTime{})
	c.Kind("datetime.timedelta", &timeDelta{})
	c.Kind("datetime.timezone", &timezone{})
	c.Classes("datetime.", isoCalendarDateType)
}

func (p *packedDate) describe(s *object.Snapshot) {
	d := p.unpack()
	if s.Counts(&d.Year, &d.Month, &d.Day); s.IsRestoring() {
		s.Require(d.Check() == nil)
		*p = pack(d)
	}
}

func (p *packedClock) describe(s *object.Snapshot) {
	object.Within(s, &p.micros, 0, microsPerDay-1)
	object.Within(s, &p.fold, 0, 1)
	s.Link("tzinfo", &p.zone, object.Optional|object.Fixed)
	s.Expect(p.zone, TZInfoType, object.NoneType)
}

func (length *span) describe(s *object.Snapshot, mostDays int64) {
	object.Within(s, &length.days, -mostDays, mostDays)
	object.Within(s, &length.micros, 0, microsPerDay-1)
}

func (d *date) Describe(s *object.Snapshot) { d.describe(s) }

func (c *timeOfDay) Describe(s *object.Snapshot) { c.describe(s) }

func (dt *dateTime) Describe(s *object.Snapshot) {
	dt.packedDate.describe(s)
	dt.packedClock.describe(s)
}

func (d *timeDelta) Describe(s *object.Snapshot) { d.describe(s, maxDays) }

func (z *timezone) Describe(s *object.Snapshot) {
	z.offset.describe(s, 1)
	s.Link("<name>", &z.name, object.Optional|object.Fixed)
	s.Expect(z.name, object.StrType)
}
