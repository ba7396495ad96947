package object

import (
	"testing"
	"unsafe"
)

func TestAnExceptionFitsWhatItIsCharged(t *testing.T) {
	if size := unsafe.Sizeof(Exception{}); size > exceptionSize {
		t.Errorf("it takes %d bytes, and is charged %d", size, exceptionSize)
	}
}
