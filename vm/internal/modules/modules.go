// Package modules lists the built-in modules, each of which is a package below it.
//
// A module that is written in Go gets a package of its own and a case in [Find]. Every run shares
// its definition, so whatever it changes must be kept in the run. It must charge the meter for its
// work, and pass each name or callable that a script supplies through the policy. The comment of
// package object shows how. Algorithms that need no Python object belong under algo.
package modules

import (
	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/modules/array"
	"github.com/capy/capy/vm/internal/modules/asyncio"
	"github.com/capy/capy/vm/internal/modules/base64"
	"github.com/capy/capy/vm/internal/modules/binascii"
	"github.com/capy/capy/vm/internal/modules/bisect"
	"github.com/capy/capy/vm/internal/modules/calendar"
	"github.com/capy/capy/vm/internal/modules/cmath"
	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/modules/collectionsabc"
	"github.com/capy/capy/vm/internal/modules/contextlib"
	"github.com/capy/capy/vm/internal/modules/copymod"
	"github.com/capy/capy/vm/internal/modules/csv"
	"github.com/capy/capy/vm/internal/modules/dataclasses"
	"github.com/capy/capy/vm/internal/modules/datetime"
	"github.com/capy/capy/vm/internal/modules/decimal"
	"github.com/capy/capy/vm/internal/modules/difflib"
	"github.com/capy/capy/vm/internal/modules/enum"
	"github.com/capy/capy/vm/internal/modules/fractions"
	"github.com/capy/capy/vm/internal/modules/functools"
	"github.com/capy/capy/vm/internal/modules/future"
	"github.com/capy/capy/vm/internal/modules/hashlib"
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/modules/html"
	"github.com/capy/capy/vm/internal/modules/io"
	"github.com/capy/capy/vm/internal/modules/itertools"
	"github.com/capy/capy/vm/internal/modules/json"
	"github.com/capy/capy/vm/internal/modules/math"
	"github.com/capy/capy/vm/internal/modules/numbers"
	"github.com/capy/capy/vm/internal/modules/operator"
	"github.com/capy/capy/vm/internal/modules/pprint"
	"github.com/capy/capy/vm/internal/modules/queue"
	"github.com/capy/capy/vm/internal/modules/random"
	"github.com/capy/capy/vm/internal/modules/re"
	"github.com/capy/capy/vm/internal/modules/stat"
	"github.com/capy/capy/vm/internal/modules/statistics"
	"github.com/capy/capy/vm/internal/modules/stringmod"
	"github.com/capy/capy/vm/internal/modules/structs"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/modules/templatelib"
	"github.com/capy/capy/vm/internal/modules/textwrap"
	"github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/modules/types"
	"github.com/capy/capy/vm/internal/modules/typing"
	"github.com/capy/capy/vm/internal/modules/unicodedata"
	"github.com/capy/capy/vm/internal/modules/urllib"
	"github.com/capy/capy/vm/internal/modules/uuid"
	"github.com/capy/capy/vm/internal/modules/zoneinfo"
	"github.com/capy/capy/vm/internal/object"
)

// Find returns the module of a dotted name, or nil.
func Find(name string) *object.ModuleDef {
	switch name {
	case "difflib":
		return difflib.Module
	case "uuid":
		return uuid.Module
	case "html.entities":
		return html.EntitiesModule
	case "html.parser":
		return html.ParserModule
	case "html":
		return html.Module
	case "urllib.parse":
		return urllib.ParseModule
	case "urllib":
		return urllib.Module
	case "pprint":
		return pprint.Module
	case "types":
		return types.Module
	case "stat":
		return stat.Module
	case "queue":
		return queue.Module
	case "array":
		return array.Module
	case "enum":
		return enum.Module
	case "dataclasses":
		return dataclasses.Module
	case "calendar":
		return calendar.Module
	case "zoneinfo":
		return zoneinfo.Module
	case "statistics":
		return statistics.Module
	case "fractions":
		return fractions.Module
	case "itertools":
		return itertools.Module
	case "typing":
		return typing.Module
	case "decimal":
		return decimal.Module
	case "re":
		return re.Module
	case "json":
		return json.Module
	case "json.decoder":
		return json.DecoderModule
	case "json.encoder":
		return json.EncoderModule
	case "io":
		return io.Module
	case "csv":
		return csv.Module
	case "struct":
		return structs.Module
	case "base64":
		return base64.Module
	case "binascii":
		return binascii.Module
	case "hashlib":
		return hashlib.Module
	case "bisect":
		return bisect.Module
	case "collections":
		return collections.Module
	case "heapq":
		return heapq.Module
	case "__future__":
		return future.Module
	case "numbers":
		return numbers.Module
	case "collections.abc":
		return collectionsabc.Module
	case "operator":
		return operator.Module
	case "functools":
		return functools.Module
	case "copy":
		return copymod.Module
	case "sys":
		return sys.Module
	case "contextlib":
		return contextlib.Module
	case "asyncio":
		return asyncio.Module
	case "abc":
		return abc.Module
	case "datetime":
		return datetime.Module
	case "time":
		return time.Module
	case "cmath":
		return cmath.Module
	case "math":
		return math.Module
	case "random":
		return random.Module
	case "string":
		return stringmod.Module
	case "string.templatelib":
		return templatelib.Module
	case "textwrap":
		return textwrap.Module
	case "unicodedata":
		return unicodedata.Module
	}
	return nil
}
