package serve

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
)

// converse plays a dialogue. "> " starts a line to send, and "< " parts of the next line to come, with " … " between them.
// CALL_ID and STATE stand for the first such member of the latest line that had one.
func converse(t *testing.T, dialogue string) {
	t.Helper()
	runtime, err := capy.New(capy.Config{Approve: Approve})
	if err != nil {
		t.Fatal(err)
	}
	in, client := io.Pipe()
	replies, out := io.Pipe()
	done := make(chan error)
	go func() { done <- Run(t.Context(), runtime, "v0", in, out) }()
	lines, latest := bufio.NewReader(replies), map[string]string{}
	opaqueMember := regexp.MustCompile(`"(call_id|state)":("[^"]*")`)
	for line := range strings.Lines(strings.TrimSpace(dialogue) + "\n") {
		line = strings.TrimSpace(line)
		if text, ok := strings.CutPrefix(line, "> "); ok {
			text = strings.NewReplacer("CALL_ID", latest["call_id"], "STATE", latest["state"]).Replace(text)
			_, _ = io.WriteString(client, strings.Replace(text, "{", `{"jsonrpc":"2.0",`, 1)+"\r\n")
		} else if got, _ := lines.ReadString('\n'); slices.ContainsFunc(strings.Split(line[2:], " … "), func(part string) bool { return !strings.Contains(got, part) }) {
			t.Fatalf("got  %swant %s", got, line[2:])
		} else if found := opaqueMember.FindStringSubmatch(got); found != nil {
			latest[found[1]] = found[2]
		}
	}
	_ = client.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestStepsAndTools(t *testing.T) {
	converse(t, `
		> {"id":1,"method":"initialize","params":{"protocol":1}}
		< "id":1,"result":{"protocol":1,"version":"v0","imports":[
		> {"method":"add_tools","params":{"tools":[{"name":"f"}]}}
		> {"method":"set","params":{"variables":{"n":{"$":"float","v":"2"},"h":{"$":"handle","v":[7,"Image","<image>"]}}}}
		> {"id":"a","method":"run","params":{"code":"print(h)\nr = f(n, k=(h,))"}}
		< "id":1,"method":"call","params":{"run":"a","name":"f","args":[2.0],"kwargs":{"k":{"$":"tuple","v":[{"$":"handle","v":[7]}]}}}
		> {"id":1,"result":{"b":18446744073709551616,"a":null}}
		< "id":"a","result":{"status":"ok","value":{"b":{"$":"int","v":"10000000000000000"},"a":null},"stdout":"<image>\n"
		> {"id":2,"method":"run","params":{"code":"f()"}}
		< "args":[],"kwargs":{}
		> {"id":2,"error":{"code":1,"message":"no","data":{"type":"OSError"}}}
		< "error":{"type":"OSError","message":"no"
		> {"id":3,"method":"names"}
		< "result":["n","h","r"]
		> {"method":"reset"}
		> {"id":4,"method":"get","params":{"name":"n"}}
		< "code":-32001`)
}

func TestCancelKeepsTheState(t *testing.T) {
	converse(t, `
		> {"method":"add_tools","params":{"tools":[{"name":"f"}]}}
		> {"id":1,"method":"run","params":{"code":"x = 1\nf()"}}
		< "method":"call"
		> {"method":"cancel","params":{"id":1}}
		< "type":"Cancelled"
		> {"id":1,"result":"too late"}
		> {"id":2,"method":"get","params":{"name":"x"}}
		< "id":2,"result":1`)
}

func TestLiveObjects(t *testing.T) {
	converse(t, `
		> {"id":1,"method":"initialize","params":{"protocol":1,"host_modules":["shop"],"keep_types":true}}
		< "shop"
		> {"method":"define_class","params":{"number":0,"module":"builtins","name":"module"}}
		> {"method":"define_class","params":{"number":1,"module":"shop","name":"Cart","special":["__len__"]}}
		> {"id":"a","method":"run","params":{"code":"import shop\nshop.cart.each(lambda n: n + 1, at=slice(2))"}}
		< "id":1,"method":"operate","params":{"run":"a","op":"import","name":"shop","args":[]}
		> {"id":1,"result":{"value":{"$":"live","v":[0,1]}}}
		< "op":"__getattr__","name":"cart","args":[{"$":"live","v":[0,1,null]}]
		> {"id":2,"result":{"value":{"$":"live","v":[1,2]}}}
		< "name":"each"
		> {"id":3,"result":{"value":{"$":"method"}}}
		< {"$":"typed","v":["slice",null,2,null]}],"keywords":["at"]
		> {"id":"b","method":"operate","params":{"during":4,"op":"__call__","args":[{"$":"lent","v":[1]},41]}}
		< "id":"b","result":42
		> {"id":"c","method":"operate","params":{"during":4,"op":"__call__","args":[{"$":"lent","v":[1]},""]}}
		< "data":{"exception":{"$":"exception","v":["builtins.TypeError",
		> {"id":"d","method":"operate","params":{"during":4,"op":"__getattr__","name":"__globals__","args":[{"$":"lent","v":[1]}],"printed":"x"}}
		< "id":
		< "id":
		> {"id":4,"result":{"value":{"$":"live","v":[1,3]}}}
		> {"id":"e","method":"operate","params":{"during":4,"op":"__call__","args":[{"$":"lent","v":[1]},1]}}
		< the operation is over
		> {"id":"f","method":"run","params":{"code":"1"}}
		< 2,1
		> {"id":"g","method":"run","params":{"code":"try: shop.keys\nexcept: pass"}}
		< "name":"keys"
		> {"id":5,"error":{"code":-32000,"message":"","data":{"refused":["function","keys"]}}}
		< Forbidden access to function: keys
		> {"id":"h","method":"define_class","params":{"number":1,"name":"Again"}}
		< already defined
		> {"id":"i","method":"set","params":{"variables":{"x":{"$":"live","v":[9,1]}}}}
		< no such class`)
}

func TestOldClientsGetPlainContainers(t *testing.T) {
	converse(t, `
		> {"id":1,"method":"run","params":{"code":"import collections\ncollections.Counter('a')"}}
		< "value":{"a":1}`)
}

func TestSetLimits(t *testing.T) {
	converse(t, `
		> {"id":"c","method":"set_limits","params":{"timeout":-1}}
		< a limit cannot be negative
		> {"method":"set_limits","params":{"timeout":0.01}}
		> {"id":"d","method":"run","params":{"code":"while True: pass"}}
		< time of 0.01 seconds`)
}

func TestUnsupportedIsReportedForItsStep(t *testing.T) {
	converse(t, `
		> {"id":1,"method":"run","params":{"code":"import sys\nsys.settrace"}}
		< "result":{"status":"unsupported"
		> {"id":2,"method":"run","params":{"code":"hasattr(sys, 'settrace')"}}
		< "status":"ok","value":false,"stdout":"","unsupported":["sys.settrace"]
		> {"id":3,"method":"run","params":{"code":"1"}}
		< "stdout":"","ops"`)
}

func TestBadMessages(t *testing.T) {
	converse(t, `
		> {"id":1,
		< "id":null,"error":{"code":-32700
		> `+strings.Repeat("[", 1e5)+`
		< "code":-32700
		> []
		< "code":-32600
		> {"id":1,"method":"eval"}
		< "code":-32601
		> {"id":1,"method":"run","params":{"code":1}}
		< run needs \"code\", a string
		> {"id":1,"method":"initialize","params":{"protocol":2}}
		< speaks \"protocol\": 1
		> {"id":1,"method":"add_tools","params":{"tools":[{"name":"a-b"}]}}
		< not a Python identifier
		> {"id":1,"method":"set","params":{"variables":{"x":{"$":"pickle","v":""}}}}
		< unknown tag
		> {"id":1,"method":"set","params":{"variables":{"x":{"$":"set","v":[[]]}}}}
		< unhashable`)
}
