package job

import (
	"encoding/json"
	"fmt"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
)

// readFiles reads an object of paths and contents. It is not nil even if it is empty, since it also grants files.
func readFiles(s *jsontext.Scanner) (map[string][]byte, error) {
	text, err := readObject(s, "files")
	if text == nil {
		return nil, err
	}
	files, inner := map[string][]byte{}, new(jsontext.Scanner)
	return files, parseObject(inner, text, "job's files", func(key []byte) error {
		name := string(key)
		if inner.Peek() == '"' {
			files[name] = append([]byte{}, inner.Text()...)
			return nil
		}
		var binary map[string][]byte
		if json.Unmarshal(inner.Skip(maxLevels), &binary) != nil || len(binary) != 1 || binary["base64"] == nil {
			return fmt.Errorf(`the file %.40q must be a string or {"base64": ...}`, name)
		}
		files[name] = binary["base64"]
		return nil
	})
}

// fileGrant gives files to the jobs that bring some.
type fileGrant struct {
	// isRefused is set if the worker's ceiling has no files.
	isRefused bool
	// granted is the runtime last made, from plain.
	plain, granted *capy.Runtime
}

func withFiles(policy *capability.Policy) *capability.Policy {
	rules := policy.Rules()
	rules.ScratchFiles = true
	return capability.NewPolicy(rules)
}

// runtimeFor returns rt, with files if the job needs them.
func (g *fileGrant) runtimeFor(rt *capy.Runtime, j *job) (_ *capy.Runtime, err error) {
	if j.files == nil || rt.Policy().HasFiles() || g.isRefused {
		return rt, nil
	}
	if j.asked != nil {
		j.asked = new(*j.asked)
		j.asked.policy = withFiles(j.asked.policy)
	}
	if g.plain != rt {
		if g.granted, err = rt.With(withFiles(rt.Policy()), rt.Limits()); err == nil {
			g.plain = rt
		}
	}
	return g.granted, err
}

// filesRefused is the ending of a job that brings files to a worker whose ceiling has none.
func filesRefused() ending {
	shortfall := describeRefused("files")
	end := notRun(&report.Failure{Status: report.Denied, Type: "Files", Message: shortfall})
	end.blame(shortfall)
	return end
}
