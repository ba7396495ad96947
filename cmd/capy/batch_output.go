package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/capy/capy/batch"
)

// writeResults has run write to where the flags say.
func (a *app) writeResults(f *batchFlags, jobsPath string, run func(io.Writer) (batch.Summary, error)) (batch.Summary, error) {
	if err := a.checkOutput(f, jobsPath); err != nil {
		return batch.Summary{}, err
	}
	if f.output == "" {
		return run(a.stdout)
	}
	file, err := os.OpenFile(f.output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return batch.Summary{}, err
	}
	output := &resultsFile{file: file}
	defer output.close()
	if err := output.prepare(f); err != nil {
		return batch.Summary{}, err
	}
	summary, err := run(output)
	if err == nil {
		err = output.finish()
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = fmt.Errorf("%w; the disk is full: make room, and continue with --resume", err)
	}
	return summary, err
}

// checkOutput refuses an output or a summary that is a file that the command reads, by whatever name or link, or is the other.
func (a *app) checkOutput(f *batchFlags, jobsPath string) error {
	name, output := "stdout", statOf(a.stdout)
	if f.output != "" {
		name, output = f.output, statPath(f.output)
	}
	if err := a.checkNotRead(f, jobsPath, name, "output", output); err != nil || f.summary == "" {
		return err
	}
	// Making the file now shows a bad path before the work is done, and lets it be compared with an output that is yet to be made.
	if _, err := os.Stat(f.summary); err != nil {
		if err := os.WriteFile(f.summary, nil, 0o666); err != nil {
			return err
		}
	}
	summary := statPath(f.summary)
	if f.output != "" {
		output = statPath(f.output)
	}
	if summary != nil && output != nil && os.SameFile(summary, output) {
		return fmt.Errorf("%s is both the output and the summary", f.summary)
	}
	return a.checkNotRead(f, jobsPath, f.summary, "summary", summary)
}

func (a *app) checkNotRead(f *batchFlags, jobsPath, name, role string, output fs.FileInfo) error {
	type input struct{ role, path string }
	inputs := []input{
		{"input", jobsPath}, {"program", f.program}, {"problems file", f.problems}, {"preamble", f.preamble}, {"policy file", a.flags.PolicyFile()},
	}
	if f.nats.url != "" {
		files := f.nats.files()
		inputs = append(inputs, input{"NATS credentials file", files.creds}, input{"NATS nkey seed", files.nkey},
			input{"TLS certificate", files.cert}, input{"TLS key", files.key}, input{"TLS certificate authority", files.ca})
	}
	for _, in := range inputs {
		source := statPath(in.path)
		if in.path == "-" {
			source = statOf(a.stdin)
		}
		if output != nil && source != nil && os.SameFile(output, source) {
			return fmt.Errorf("%s is both the %s and the %s", name, in.role, role)
		}
	}
	return nil
}

// resultsFile is the file of -o. It stays as it was until there is a result to
// write, so that a batch that is refused loses nothing.
type resultsFile struct {
	file, earlier *os.File
	isRegular     bool
	// kept is the size that the file is cut to before it is written, if mustCut.
	kept    int64
	mustCut bool
}

func (r *resultsFile) prepare(f *batchFlags) error {
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	f.options.Resumable = true
	if r.isRegular = info.Mode().IsRegular(); !r.isRegular {
		return nil
	}
	if !tryLock(r.file) {
		return fmt.Errorf("another batch is writing %s", f.output)
	} else if info, err = r.file.Stat(); err != nil || info.Size() == 0 {
		return err
	}
	if r.mustCut = f.overwrite; f.overwrite {
		return nil
	} else if !f.resume {
		return fmt.Errorf("%s exists: give --resume to continue it, or --overwrite to replace it", f.output)
	}
	if r.earlier, err = os.Open(f.output); err == nil {
		err = r.findTornLine(info.Size())
	}
	f.options.Resume = io.NewSectionReader(r.earlier, 0, r.kept)
	return err
}

// findTornLine keeps the whole lines. What follows them must be the start of a
// result, or the zeros that a power cut leaves.
func (r *resultsFile) findTornLine(size int64) error {
	block := make([]byte, 64<<10)
	for r.kept = size; r.kept > 0; {
		start := max(r.kept-int64(len(block)), 0)
		n, err := r.earlier.ReadAt(block[:r.kept-start], start)
		if err != nil {
			return err
		}
		end := bytes.LastIndexByte(block[:n], '\n') + 1
		if r.kept = start + int64(end); end > 0 {
			break
		}
	}
	r.mustCut = r.kept < size
	n, _ := r.earlier.ReadAt(block[:len(`{"status":"`)], r.kept) // it may be shorter
	torn := bytes.TrimRight(block[:n], "\x00")
	for _, start := range []string{`{"id":`, `{"task":`, `{"passed":`, `{"status":"`} {
		if shared := min(len(torn), len(start)); string(torn[:shared]) == start[:shared] {
			return nil
		}
	}
	return fmt.Errorf("cannot resume: the last line of %s is not a result", r.file.Name())
}

func (r *resultsFile) cut() error {
	if !r.mustCut {
		return nil
	}
	r.mustCut = false
	return os.Truncate(r.file.Name(), r.kept) // Windows cannot cut through a handle that appends
}

func (r *resultsFile) Write(p []byte) (int, error) {
	if err := r.cut(); err != nil {
		return 0, err
	}
	return r.file.Write(p)
}

// finish syncs, because some file systems report a full disk no sooner.
func (r *resultsFile) finish() error {
	if !r.isRegular {
		return nil
	}
	return cmp.Or(r.cut(), r.file.Sync())
}

func (r *resultsFile) close() {
	_, _ = r.file.Close(), r.earlier.Close() // one is synced or has failed already, and the other was only read
}

// statOf describes a stream that is a regular file, and is otherwise nil.
func statOf(stream any) fs.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// statPath is statOf for a file's name.
func statPath(path string) fs.FileInfo {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info
	}
	return nil
}
