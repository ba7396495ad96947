package runner

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/input"
)

// A request is a line of JSON with the terms, and then for each job its line
// number, fault and text: a varint, and two strings after their lengths. A reply
// is the result lines of the request's first jobs.
const (
	// wireVersion also changes with the rules for a verdict, so that a worker with other rules refuses the batch.
	wireVersion = 3
	// A worker starts no job after this time or size, so that the others can share what is left.
	maxAnswerTime = 250 * time.Millisecond
	maxAnswerSize = 512 << 10
)

var errMalformed = errors.New("the chunk is malformed")

// terms is all but the job that decides a result.
type terms struct {
	Version  int
	Rules    capability.Rules
	Limits   capability.Limits
	Filename string
	// Source is the program of which the jobs are rows, or nil.
	Source []byte
	// Packages is the digest of the Python path.
	Packages  string   `json:",omitempty"`
	Tolerance *float64 `json:",omitempty"`
	// Mounts leave out the trees themselves.
	Mounts []capability.Mount `json:",omitempty"`
}

func termsOf(rt *capy.Runtime, options *Options) terms {
	t := terms{Version: wireVersion, Rules: rt.Policy().Rules(), Limits: rt.Limits(), Packages: rt.PackageDigest(), Tolerance: options.Tolerance}
	t.Mounts = mountsOf(rt)
	if program := options.Program; program != nil {
		t.Filename, t.Source = program.Bytecode().Filename, append([]byte{}, program.Bytecode().Source...)
	}
	return t
}

func mountsOf(rt *capy.Runtime) []capability.Mount {
	mounts := rt.Mounts()
	for i := range mounts {
		mounts[i].FS = nil
	}
	return mounts
}

func (t terms) encode() []byte {
	text, _ := json.Marshal(t) // every field has a JSON form
	return append(text, '\n')
}

func encodeRequest(header []byte, records []input.Record) []byte {
	size := len(header)
	for i := range records {
		size += len(records[i].Text) + binary.MaxVarintLen64
	}
	request := append(make([]byte, 0, size), header...)
	for _, record := range records {
		fault := ""
		if record.Fault != nil {
			fault = record.Fault.Error()
		}
		request = binary.AppendUvarint(request, uint64(record.Line))
		request = append(binary.AppendUvarint(request, uint64(len(fault))), fault...)
		request = append(binary.AppendUvarint(request, uint64(len(record.Text))), record.Text...)
	}
	return request
}

func decodeRecord(data *bytes.Buffer) (record input.Record, _ error) {
	line, err := binary.ReadUvarint(data)
	var fields [2][]byte
	for i := range fields {
		size, sizeErr := binary.ReadUvarint(data)
		if err != nil || sizeErr != nil || size > uint64(data.Len()) {
			return record, errMalformed
		}
		fields[i] = data.Next(int(size))
	}
	if record.Line, record.Text = int(line), fields[1]; len(fields[0]) > 0 {
		record.Fault = errors.New(string(fields[0]))
	}
	return record, nil
}

// Answer runs a request's jobs under its terms, as far as ceiling allows them.
// When ctx ends, it returns the results that are complete, which may be none.
func Answer(ctx context.Context, ceiling *capy.Runtime, request []byte) (reply []byte, err error) {
	header, jobs, _ := bytes.Cut(request, []byte("\n"))
	worker, err := workerFor(ctx, ceiling, header)
	if ctx.Err() != nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	began := time.Now()
	for data := bytes.NewBuffer(jobs); data.Len() > 0; {
		record, err := decodeRecord(data)
		if err != nil {
			return nil, err
		}
		text, _ := worker.Do(ctx, &record)
		if ctx.Err() != nil {
			break
		}
		if reply = append(reply, text...); len(reply) > maxAnswerSize || time.Since(began) > maxAnswerTime {
			break
		}
	}
	return reply, nil
}

func workerFor(ctx context.Context, ceiling *capy.Runtime, header []byte) (worker job.Worker, err error) {
	var t terms
	if json.Unmarshal(header, &t) != nil {
		return worker, errMalformed
	} else if t.Version != wireVersion {
		return worker, fmt.Errorf("it speaks version %d of the protocol, and the submitter version %d", wireVersion, t.Version)
	} else if t.Packages != ceiling.PackageDigest() {
		return worker, errors.New("its --python-path has other packages than the submitter's")
	} else if !slices.Equal(t.Mounts, mountsOf(ceiling)) {
		return worker, errors.New("its --mount flags differ from the submitter's")
	}
	if worker, err = job.Within(ceiling, t.Rules, t.Limits); err == nil && t.Source != nil {
		worker.Program, err = worker.Runtime.Compile(ctx, t.Filename, string(t.Source))
	}
	worker.Tolerance = t.Tolerance
	return worker, err
}
