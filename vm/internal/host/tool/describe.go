package tool

import (
	"reflect"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
)

func (tl *tool) signatureOf(kit bridge.Kit) *signature.Function {
	var f signature.Function
	if tl.given != nil {
		f = *tl.given
	} else {
		f = tl.reflected(kit)
	}
	f.Module, f.Name, f.Doc, f.IsAsync = tl.Module, tl.bareName, tl.Description, tl.Async
	if tl.Final {
		f.Result = signature.Named(signature.Never)
	}
	return &f
}

func (tl *tool) reflected(kit bridge.Kit) signature.Function {
	f := signature.Function{IsPositionalOnly: tl.positionalOnly, Extras: signature.ExtrasForbidden, Result: signature.Named(signature.None)}
	inputs, results := bridge.Typer{Kit: kit}, bridge.Typer{Kit: kit, IsResult: true}
	for _, p := range tl.parameters {
		described := inputs.ParameterOf(p.Field)
		described.Name, described.IsOptional, described.Default = p.spelling, p.optional, signature.FromJSON([]byte(p.fallback))
		if kind := p.Type.Kind(); p.fallback == "" && (kind == reflect.Pointer || kind == reflect.Interface) {
			described.Default = signature.FromJSON([]byte("null"))
		}
		f.Parameters = append(f.Parameters, described)
	}
	if tl.style == unbound {
		f.Rest, f.Extras = signature.Named(signature.Any), signature.ExtrasInvited
	} else if tl.rest != nil {
		f.Rest = inputs.TypeOf(tl.rest.Elem(), tl.bareName+"_argument")
	}
	if tl.hasValue {
		f.Result = results.TypeOf(tl.fn.Type().Out(0), tl.bareName+"_result")
	}
	return f
}
