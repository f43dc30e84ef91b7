package mission

import (
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Its first heartbeat may tell of a failsafe before any position has come.
func TestARobotIsChargedForTheWholeOfASilence(t *testing.T) {
	profile, err := profiles.Load("demo", "robot.speed_mps=4")
	if err != nil {
		t.Fatal(err)
	}
	s := NewState(profile, 1)
	r := &s.Robots[0]
	r.PositionTS, r.At, r.LegTo = 10, r.Home.Add(geo.Point{Y: 50}), r.Home.Add(geo.Point{Y: 70})
	r.applyContact(10, Contact{Silent: true})
	r.applyContact(60, Contact{Silent: true, Pilot: "failsafe", Control: robotlink.Failsafe})
	if usedM := s.PositionAt(0, 61, robotlink.Telemetry{Fixed: true, At: r.Home}).Used.M; usedM < 89 {
		t.Errorf("it is charged %v m for 20 m on and 70 m back", usedM)
	}
}
