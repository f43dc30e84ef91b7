package mission

import "fieldfuse/robotlink"

// Resumed says that the mission was cut off at its last record, and is being taken up again.
type Resumed struct {
	// TimeUnknown is true if there is no telling how long it was cut off for.
	TimeUnknown bool
}

// ResumedText marks the break in the log.
const ResumedText = "carrying on from the journal after a break"

// resume treats the break as a loss of contact, so that each robot is charged for it and stopped
// before it is given a new route.
func (d *decider) resume(input Resumed) {
	d.warn(noRobot, ResumedText)
	d.forEachOut(func(robot int) {
		r := &d.Robots[robot]
		if !r.Launched() || d.Profile.Plan.Silent {
			return
		}
		d.emit(robot, Record{Contact: &Contact{Silent: true, Trouble: "not heard since the break", Control: r.Control, Pilot: r.Pilot}})
		if input.TimeUnknown && r.Homing == nil {
			d.turnHome(robot, Faulty, "the clock has gone back, so what it has spent is not known")
		}
		if r.Pilot == "" {
			d.order(robot, robotlink.Hold)
		}
	})
}
