package robotlink

import "fmt"

// Verdict is the result of a preflight check.
type Verdict string

// The verdicts. Waiting and Failed keep a robot from starting.
const (
	Passed Verdict = "ok"
	// Advised is something that the operator should know.
	Advised Verdict = "note"
	// Waiting may pass by itself, as a GPS fix does.
	Waiting Verdict = "wait"
	Failed  Verdict = "FAIL"
)

// Remedy is a change to a robot's settings, which is made only on the operator's word.
type Remedy string

// The remedies.
const (
	// SetFailsafe turns the link-loss failsafe on, for our id and with a sensible action.
	SetFailsafe Remedy = "set the link-loss failsafe"
	// UploadFence makes the area and the zones the autopilot's fence.
	UploadFence Remedy = "upload the fence"
)

// Check is one line of preflight.
type Check struct {
	Name    string
	Verdict Verdict
	Text    string
	// Slow marks a wait that is normal, and can last a minute or two.
	Slow bool
	// Advancing marks one that is known to be getting somewhere, however long it takes.
	Advancing bool
	// Offer, if set, would put it right.
	Offer Remedy
}

// NewCheck returns a check with a formatted text.
func NewCheck(name string, verdict Verdict, format string, args ...any) Check {
	return Check{Name: name, Verdict: verdict, Text: fmt.Sprintf(format, args...)}
}

// Settling returns a check that is slow to pass.
func Settling(name, format string, args ...any) Check {
	check := NewCheck(name, Waiting, format, args...)
	check.Slow = true
	return check
}

// Blocking returns the first check that keeps a robot from starting, failures first.
func Blocking(checks []Check) (Check, bool) {
	for _, verdict := range []Verdict{Failed, Waiting} {
		for _, check := range checks {
			if check.Verdict == verdict {
				return check, true
			}
		}
	}
	return Check{}, false
}
