package problem

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// unpack reads LiveCodeBench's private tests: a string of JSON, pickled, compressed with zlib and written in base64.
func unpack(text []byte) ([]byte, error) {
	var pickle []byte
	inflater, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
	if err == nil {
		pickle, err = io.ReadAll(io.LimitReader(inflater, maxProblemSize+1))
	}
	if err != nil {
		return nil, fmt.Errorf("it is neither a JSON list nor zlib's data in base64: %w", err)
	} else if len(pickle) > maxProblemSize {
		return nil, fmt.Errorf("it is over %d MiB once it is decompressed", maxProblemSize>>20)
	}
	return unpickleString(pickle)
}

// The opcodes with which Python pickles a str, in protocols 2 to 5.
const (
	opProtocol     = 0x80
	opFrame        = 0x95
	opShortUnicode = 0x8C
	opUnicode      = 'X'
	opLongUnicode  = 0x8D
	opMemoize      = 0x94
	opPut          = 'q'
	opStop         = '.'
)

// unpickleString reads a pickle of one str. Any other is refused, because a pickle can name code to run.
func unpickleString(pickle []byte) (text []byte, _ error) {
	operandSizes := map[byte]int{opProtocol: 1, opFrame: 8, opShortUnicode: 1, opUnicode: 4, opLongUnicode: 8, opMemoize: 0, opPut: 1}
	for data := bytes.NewBuffer(pickle); data.Len() > 0; {
		op := data.Next(1)[0]
		size, isKnown := operandSizes[op]
		if op == opStop && text != nil {
			return text, nil
		} else if !isKnown {
			break
		}
		var operand [8]byte
		copy(operand[:], data.Next(size))
		if op == opShortUnicode || op == opUnicode || op == opLongUnicode {
			length := binary.LittleEndian.Uint64(operand[:])
			if text != nil || length > uint64(data.Len()) {
				break
			}
			text = data.Next(int(length))
		}
	}
	return nil, errors.New("it holds a pickle of something other than one string, and capy runs no pickles")
}
