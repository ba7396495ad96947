package tool

import (
	"encoding/hex"
	"strings"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/journal"
)

// A call's ID starts with a hash that anyone can work out from the call. If the call has objects of the host's, a
// hash of what the codec makes of them follows. A codec need not give the same bytes twice, so a replay takes that part on trust.

const callHashSize, objectsHashSize = 16, 8

// hashCall returns the start of a call's ID, and the host's objects that the call has.
func hashCall(kit bridge.Kit, key string, ordinal int64, name string, arguments bridge.Arguments) (hash string, objects []any) {
	digest, objects := journal.Digest(kit, key, ordinal, name, arguments.Positional, kit.Make(bridge.Value{Kind: bridge.Dict, Pairs: arguments.Keywords}))
	if arguments.Receiver != nil {
		objects = append(objects, arguments.Receiver)
	}
	return hex.EncodeToString(digest[:callHashSize]), objects
}

// hashObjects returns the rest of a call's ID. Without a codec there is none, and the step cannot pause or be forked.
func hashObjects(terms *journal.Terms, objects []any) string {
	if len(objects) == 0 || terms.Codec == nil {
		return ""
	}
	names := make([]any, len(objects))
	for i, object := range objects {
		names[i] = terms.Identify(object)
	}
	digest, _ := journal.Digest(terms.Kit, names...)
	return hex.EncodeToString(digest[:objectsHashSize])
}

func isIDOf(id, hash string) bool {
	rest, ok := strings.CutPrefix(id, hash)
	decoded, err := hex.DecodeString(rest)
	return ok && err == nil && (rest == "" || len(decoded) == objectsHashSize)
}
