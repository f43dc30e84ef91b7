package model

import (
	"fmt"
	"slices"
	"strings"

	"fieldfuse/core/gp"
	"fieldfuse/core/screen"
	"fieldfuse/profiles"
)

// Offset says that a robot reads higher than the others, or lower, where they have been too.
type Offset struct {
	Robot int     `json:"robot"`
	By    float64 `json:"by"`
}

func (f Fit) offsets() (offsets []Offset) {
	for _, sensor := range f.Screening.Sensors {
		if sensor.Corrected {
			offsets = append(offsets, Offset{sensor.Robot, sensor.Offset})
		}
	}
	return offsets
}

// findings leaves earlier samples alone: the field may have changed since.
func (d Data) findings(former *Fit) screen.Findings {
	switch {
	case d.Raw:
		return screen.Findings{}
	case former != nil:
		return former.Screening
	}
	return screen.Screen(d.Samples, d.Robots)
}

// undoubted returns one robot's samples for its own expert, which fits their noise for itself.
func undoubted(samples []gp.Sample) []gp.Sample {
	if len(samples) == 0 || samples[0].Doubt == 0 {
		return samples
	}
	samples = slices.Clone(samples)
	for i := range samples {
		samples[i].Doubt = 0
	}
	return samples
}

// Screened returns the data as the maps of a fit have it: without the samples that screening or a
// failed fit left out, and with the rest corrected.
func (d Data) Screened(fit Fit) Data {
	d.Samples = fit.Screening.Apply(d.Samples)
	return d.Without(fit.LeftOut)
}

var rejectionTexts = map[screen.Reason]string{
	screen.Spike:        "far from those close by (spike)",
	screen.Dropout:      "of exactly 0 among others that are not near it (dropout)",
	screen.Contradicted: "that others at the same place disagree with (contradicted)",
}

// ScreeningText tells the user what screening found, a line for each finding, given the robots' names.
func (f Fit) ScreeningText(robots []string) (lines []string) {
	counts := map[screen.Reason]int{}
	for _, rejection := range f.Screening.Rejected {
		counts[rejection.Reason]++
	}
	for _, reason := range screen.Reasons {
		if count := counts[reason]; count > 0 {
			lines = append(lines, fmt.Sprintf("left out %s %s", profiles.Counted(count, "reading"), rejectionTexts[reason]))
		}
	}
	if count := len(f.Screening.Lone); count > 0 {
		lines = append(lines, fmt.Sprintf("kept %s unlike all those around, with none near enough to tell a spike from a hot spot", profiles.Counted(count, "reading")))
	}
	var datum []string
	for _, sensor := range f.Screening.Sensors {
		if sensor.Datum {
			datum = append(datum, robots[sensor.Robot])
		}
	}
	for _, sensor := range f.Screening.Sensors {
		name := robots[sensor.Robot]
		if sensor.Corrected {
			lines = append(lines, fmt.Sprintf("%s reads %+.3g (± %.2g) against %s, whose level the maps keep; corrected", name, sensor.Offset, sensor.OffsetSE, strings.Join(datum, ", ")))
		}
		if sensor.Doubt > 0 {
			lines = append(lines, fmt.Sprintf("%s is noisier than the rest (sd %.2g), so its readings count for less", name, sensor.NoiseSD))
		}
	}
	if drift := f.Screening.Drift; drift != nil {
		outcome := "too unsure to correct"
		if drift.Corrected {
			outcome = "corrected to their mean level"
		}
		lines = append(lines, fmt.Sprintf("readings drift by %.2g (± %.2g) over %.0f min where places were visited twice; %s", drift.Size, drift.SizeSE, (drift.ToS-drift.FromS)/60, outcome))
	}
	return lines
}

// Warnings tells the operator what a fusion found, given the robots' names.
func (f Fusion) Warnings(robots []string) []string {
	lines := f.ScreeningText(robots)
	// Missions stored before there was screening have offsets that were only reported.
	if f.Screening.Sensors == nil {
		for _, offset := range f.Offsets {
			lines = append(lines, fmt.Sprintf("%s reads %+.3g against the others where they overlap", robots[offset.Robot], offset.By))
		}
	}
	for _, name := range f.LeftOutNames(robots) {
		lines = append(lines, LeftOutText(name))
	}
	return lines
}
