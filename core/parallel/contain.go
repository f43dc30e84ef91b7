package parallel

import "fmt"

// Contain turns a panic into an error when it is deferred, so that a fault in one job ends only that job.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal fault: %v", cause)
	}
}
