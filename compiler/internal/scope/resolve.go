package scope

// captureCost is about the bytes of output that one cell of one closure takes.
const captureCost = 32

// resolve decides where a symbol of s lives.
func (a *Analysis) resolve(s *Scope, symbol *Symbol) {
	switch {
	case symbol.flags&nonlocal != 0:
		a.resolveNonlocal(s, symbol)
	case symbol.flags&global != 0:
	case s.Kind == Module:
		if a.options.Mapping {
			symbol.Namespace = s
		}
	case symbol.flags&bound == 0:
		a.resolveUnbound(s, symbol)
	case s.Kind == Class:
		symbol.Namespace = s
	default:
		symbol.Variable = symbol
	}
}

func (a *Analysis) resolveNonlocal(s *Scope, symbol *Symbol) {
	variable := a.enclosing(s, symbol.Name)
	switch {
	case symbol.flags&global != 0:
		a.job.Fail(symbol.at, "name '"+symbol.Name+"' is nonlocal and global")
	case s.Kind == Module:
		a.job.Fail(symbol.at, "nonlocal declaration not allowed at module level")
	case variable == nil:
		a.job.Fail(symbol.at, "no binding for nonlocal '"+symbol.Name+"' found")
	case variable.flags&typeParam != 0:
		a.job.Fail(symbol.at, "nonlocal binding not allowed for type parameter '"+symbol.Name+"'")
	default:
		symbol.Variable = variable
		a.capture(s, variable)
		if s.Kind == Class {
			symbol.Namespace = s
		}
	}
}

// resolveUnbound resolves a name that s mentions but does not bind.
func (a *Analysis) resolveUnbound(s *Scope, symbol *Symbol) {
	if s.Kind == Class {
		symbol.Namespace = s
	} else if s.class != nil {
		var inClass flags
		if member := s.class.Lookup(symbol.Name); member != nil {
			inClass = member.flags
		}
		if inClass&global != 0 {
			return
		}
		symbol.Namespace = s.class
		a.capture(s, &s.class.DictCell)
		if inClass&bound != 0 && inClass&nonlocal == 0 {
			return
		}
	}
	if symbol.Variable = a.enclosing(s, symbol.Name); symbol.Variable != nil {
		a.capture(s, symbol.Variable)
	} else if s.Frame == a.Top && a.options.Mapping {
		symbol.Namespace = a.Top
	}
}

// enclosing returns the variable that name means in the scopes around s, or nil for a global.
func (a *Analysis) enclosing(s *Scope, name string) *Symbol {
	for outer := s.Parent; outer != nil && outer.Kind != Module && a.job.Step(); outer = outer.Parent {
		if outer.Kind == Class {
			if name == outer.ClassCell.Name && outer != s.Frame {
				return &outer.ClassCell
			}
			continue
		}
		switch symbol := outer.Lookup(name); {
		case symbol == nil || symbol.flags&nonlocal != 0:
		case symbol.flags&global != 0:
			return nil
		case symbol.flags&bound != 0:
			return symbol
		}
	}
	return nil
}

// capture passes a variable down through the closures between its frame and s.
func (a *Analysis) capture(s *Scope, variable *Symbol) {
	if s.unevaluated {
		return
	}
	for frame := s.Frame; frame != variable.Owner.Frame; frame = frame.Parent.Frame {
		variable.Captured = true
		if _, added := frame.Free.Add(variable); !added || !a.job.Charge(variable.at, captureCost) {
			return
		}
	}
}
