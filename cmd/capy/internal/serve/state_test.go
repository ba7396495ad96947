package serve

import "testing"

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
