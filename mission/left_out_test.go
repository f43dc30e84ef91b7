package mission

import (
	"strings"
	"testing"

	"fieldfuse/core/gp"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

func TestTheLogNamesAnExpertThatIsLeftOut(t *testing.T) {
	profile, err := profiles.Load("demo")
	if err != nil {
		t.Fatal(err)
	}
	s := NewState(profile, 1)
	s.Samples = []model.Sample{{Sample: gp.Sample{Value: 3}}, {Sample: gp.Sample{Value: 1e300}, Robot: 1}}
	fused, err := s.Data().Fuse()
	if err != nil {
		t.Fatal(err)
	}
	records, _ := Decide(s, Event{Input: Fused(fused)})
	for _, record := range records {
		if err := s.Apply(record); err != nil {
			t.Fatal(err)
		}
	}
	if !s.Fused() || !strings.HasPrefix(s.Log[0].Text, s.Robots[1].Name+" is left out") {
		t.Errorf("the log is %v", s.Log)
	}
}
