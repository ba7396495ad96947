package serve

import (
	"strings"
	"testing"
)

func TestSavingAndPausing(t *testing.T) {
	converse(t, `
		> {"method":"initialize","params":{"protocol":1,"pauses":true}}
		> {"method":"add_tools","params":{"tools":[{"name":"pay","module":"shop","async":true,"ask":true},{"name":"f","description":"Finds."}]}}
		> {"id":1,"method":"run","params":{"code":"import asyncio, shop\nhelp(f)\nprint(f(), await asyncio.gather(shop.pay(1), shop.pay(2)))"}}
		< "name":"f","args":[],"kwargs":{},"call_id":"
		> {"id":1,"error":{"code":1,"message":"later","data":{"pause":true}}}
		< Finds.
		> {"id":2,"method":"run","params":{"code":"1"}}
		< "error":{"code":-32000,"message":"the executor has a paused step
		> {"id":3,"method":"resume","params":{"answers":{CALL_ID:{"approve":true,"result":1}}}}
		< "code":-32602
		> {"id":3,"method":"resume","params":{"answers":{"x":{"approve":true}}}}
		< "message":"no pending call has the ID
		> {"id":3,"method":"resume","params":{"answers":{CALL_ID:{"result":{"$":"handle","v":[7,"Image","<image>"]}}}}}
		< "method":"encode","params":{"run":3,"handle":7}
		> {"id":2,"result":"seven"}
		< "name":"shop.pay","args":[2],"kwargs":{},"needs_approval":true}]
		> {"id":4,"method":"save"}
		< "state":"
		> {"method":"reset"}
		> {"id":5,"method":"restore","params":{"state":"AAAA"}}
		< not a state that capy saved
		> {"id":5,"method":"restore","params":{"state":STATE}}
		< "pending":[{"call_id":
		> {"id":6,"method":"resume","params":{"answers":{CALL_ID:{"approve":true}}}}
		< "method":"decode","params":{"run":6,"key":"seven"}
		> {"id":3,"result":{"$":"handle","v":[8,"Image","<image>"]}}
		< "name":"shop.pay","args":[1]
		> {"id":4,"result":"paid"}
		< "status":"paused"
		> {"id":7,"method":"resume","params":{"answers":{CALL_ID:{"result":null}}}}
		< "status":"ok","value":null,"stdout":"<image> ['paid', None]\n"
		> {"id":8,"method":"abandon"}
		< no paused step`)
}

func TestInputOutlastsAPause(t *testing.T) {
	const start = `
		> {"method":"initialize","params":{"protocol":1,"pauses":true}}
		> {"method":"add_tools","params":{"tools":[{"name":"f","ask":true}]}}
		> {"id":1,"method":"run","params":{"code":"a = input()\nf()\nb = input()\nf()\na, b[0], len(b), input()","stdin":"a\nLONG\nc\n"}}
		< "status":"paused"`
	const restart = `
		> {"id":2,"method":"save"}
		< "state":"
		> {"method":"reset"}
		> {"id":3,"method":"restore","params":{"state":STATE}}
		< "pending":[{`
	const resume = `
		> {"id":4,"method":"resume","params":{"answers":{CALL_ID:{"result":null}}}}
		< "status":`
	for _, between := range []string{"", restart} {
		converse(t, strings.Replace(start, "LONG", strings.Repeat("b", 100_000), 1)+between+resume+between+resume+`"ok","value":{"$":"tuple","v":["a","b",100000,"c"]}`)
	}
	converse(t, start+resume+`
		> {"id":5,"method":"resume","params":{"answers":{CALL_ID:{"result":null}},"stdin":"other"}}
		< "v":["a","L",4,"other"]`)
}

func TestPausingNeedsItsParameter(t *testing.T) {
	converse(t, `
		> {"id":1,"method":"add_tools","params":{"tools":[{"name":"f","ask":true}]}}
		< "code":-32602,"message":"tool f has \"ask\", so first give initialize \"pauses\": true"
		> {"method":"add_tools","params":{"tools":[{"name":"f"}]}}
		> {"id":2,"method":"run","params":{"code":"f()"}}
		< "method":"call"
		> {"id":1,"error":{"code":1,"message":"later","data":{"pause":true}}}
		< give initialize \"pauses\": true`)
}

func TestCancellingAReplayLeavesTheStepPaused(t *testing.T) {
	converse(t, `
		> {"method":"initialize","params":{"protocol":1,"pauses":true}}
		> {"method":"add_tools","params":{"tools":[{"name":"f","ask":true}]}}
		> {"method":"set","params":{"variables":{"h":{"$":"handle","v":[7,"Image","<image>"]}}}}
		> {"id":1,"method":"run","params":{"code":"f()"}}
		< "method":"encode"
		> {"id":1,"result":"seven"}
		< "status":"paused"
		> {"id":2,"method":"resume","params":{"answers":{CALL_ID:{"result":5}}}}
		< "method":"decode"
		> {"method":"cancel","params":{"id":2}}
		< "type":"Cancelled" … "still_paused":true
		> {"id":3,"method":"resume","params":{"answers":{CALL_ID:{"result":5}}}}
		< "method":"decode"
		> {"id":3,"result":{"$":"handle","v":[7,"Image","<image>"]}}
		< "status":"ok","value":5`)
}
