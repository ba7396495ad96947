package syntax

import "testing"

func TestDecode(t *testing.T) {
	for _, c := range []struct{ file, text, message string }{
		{file: "\ufeffa\r\nb\rc", text: "a\nb\nc"},
		{file: "\xff\xfea\x00\r\x00\n\x00\x3d\xd8\x00\xde", text: "a\n😀"},
		{file: "\xfe\xff\x00\xe9", text: "é"},
		{file: "# -*- coding: Latin-1 -*-\n\xe9", text: "# -*- coding: Latin-1 -*-\né"},
		{file: "#!python\n# vim: fileencoding=windows-1252\n\x80", text: "#!python\n# vim: fileencoding=windows-1252\n€"},
		{file: "a\n# coding: latin-1\né", text: "a\n# coding: latin-1\né"},
		{file: "\n\n# coding: latin-1\né", text: "\n\n# coding: latin-1\né"},
		{file: "# coding: ascii\n\xe9", message: "'ascii' codec can't decode byte 0xe9 in position 16"},
		{file: "# coding: klingon", message: "unknown or unsupported encoding: klingon"},
		{file: "\ufeff# coding: cp1252", message: "encoding problem: cp1252 with BOM"},
		{file: "\xff\xfe\x3d\xd8a\x00", message: "source code is not valid UTF-16"},
		{file: "a\xe9", message: "source code is not valid UTF-8: cannot decode byte 0xe9"},
		{file: "a\x00", message: "source code string cannot contain null bytes"},
	} {
		text, err := Decode([]byte(c.file))
		if c.message == "" && (err != nil || text != c.text) ||
			c.message != "" && (err == nil || err.Error() != "SyntaxError: "+c.message) {
			t.Errorf("%q: got %q, %v", c.file, text, err)
		}
	}
}
