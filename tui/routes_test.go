package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// brief makes the demo's tours quick to plan.
var brief = []string{"robot.budget_samples=10", "area.origin=[1.8,45.8]", "plan.objective=contour", "plan.threshold=500"}

// planned waits for the tours of the present settings.
func (c *Console) planned() string {
	for c.refresh(); !c.snapshot.Plan.Current; c.refresh() {
		time.Sleep(time.Millisecond)
	}
	c.send(frameMsg{})
	return c.keys("")
}

func TestSetupShowsRoutesAndWhatMoreBudgetWouldBuy(t *testing.T) {
	c := New(live(t, "demo", brief...), looks[1])
	c.send(tea.WindowSizeMsg{Width: 150, Height: 40})
	want(t, c.planned(), "Routes and expected sd", "contour at 500 m", "a-c route", "aa", "bb", "cc", "trying other budgets")
	c.foreseeing = false // planned dropped that command
	c.Update(c.foresee()())
	want(t, c.keys(""), "x1 "+percent(c.pictures[0].ExpectedSD))
	if p := c.outlook.prospects; len(p) != 4 || !(p[0].ExpectedSD > p[1].ExpectedSD && p[1].ExpectedSD > p[2].ExpectedSD && p[2].ExpectedSD > p[3].ExpectedSD) {
		t.Errorf("the outlook does not fall: %v", p)
	}
	want(t, sized(live(t, "demo", ucb), 80, 24).keys(""), "Partition", "no routes: ucb plans as it goes")
}

func TestMarksMadeInSetupAreDrawnSavedAndExported(t *testing.T) {
	t.Chdir(t.TempDir())
	c := sized(live(t, "demo", brief...), 80, 24)
	want(t, c.keys("a left left left b x enter"), "cannot be read")
	want(t, c.keys("esc b 9 0 0 enter"), "would hold the home of")
	c.keys("esc b enter up up up up i enter i enter U y esc")
	c.planned()
	centre := c.snapshot.Bounds.Centre()
	if c.pictures[0].Foci == nil || c.snapshot.Plan.Marks != 2 {
		t.Fatalf("there are %d marks, and the foci are %v", c.snapshot.Plan.Marks, c.pictures[0].Foci)
	}
	want(t, c.keys("w enter"), "Saved")
	saved, err := profiles.Load("my-demo.toml")
	if err != nil || len(saved.Area.Zones) != 2 || len(saved.Area.Foci) != 1 || saved.Area.Foci[0].Weight != 5 {
		t.Fatalf("%v: %+v", err, saved)
	}
	zone := geo.BoundsOf(saved.Area.Zones[1].Polygons[0][0]...).Centre()
	for _, path := range c.pictures[0].Tours {
		for i := range path[1:] {
			if awayM := (geo.Segment{From: path[i], To: path[i+1]}).DistanceTo(zone); awayM < 100 || zone.X > centre.X-100 {
				t.Errorf("a route passes %.0f m from the zone at %v", awayM, zone)
			}
		}
	}
	want(t, c.keys("W enter"), "Wrote")
	if _, err := os.Stat(filepath.Join("demo-routes", "swift.plan")); err != nil {
		t.Error(err)
	}
}

func TestARobotIsSentToTheCursor(t *testing.T) {
	c := sized(live(t, "demo", ucb), 160, 40)
	want(t, c.keys("enter y space 2 up up up up s"), "Send hare")
	if want(t, c.keys("y"), "sent by the operator"); *c.snapshot.Robots[1].Goal != *c.cursor {
		t.Errorf("its goal is %v", c.snapshot.Robots[1].Goal)
	}
	want(t, c.keys("i enter"), "ucb takes no notice of a focus")
}

func TestReplayDrawsToursTracksAndTheContourApart(t *testing.T) {
	c := New(stored(t, "demo", brief...), looks[1])
	c.send(tea.WindowSizeMsg{Width: 120, Height: 40})
	want(t, c.keys("l l l l l"), "Truth", "! contour at 500 m", "a-c tour", "!!", "''")
	if shown, hidden := c.keys(""), c.keys("t"); strings.Count(shown, "a") < strings.Count(hidden, "a")+4 {
		t.Errorf("the first robot's tour is not drawn:\n%s", shown)
	}
}
