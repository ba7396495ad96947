package queue

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("queue.lock", &lock{})
	c.Kind("queue.SimpleQueue", &simpleQueue{})
	c.Classes("queue.", lockType)
}

func (l *lock) Describe(s *object.Snapshot) { s.Flags(&l.isLocked) }

func (q *simpleQueue) Describe(s *object.Snapshot) { s.Link("", &q.deque, object.Fixed) }
