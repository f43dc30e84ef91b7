package model

import (
	"fmt"
	"strings"

	"fieldfuse/core/screen"
)

// Screened returns the data as the maps of a fit have it: without the samples that screening or a
// failed fit left out, and with the rest corrected.
func (d Data) Screened(fit Fit) Data {
	d.Samples = fit.Screening.Apply(d.Samples)
	return d.Without(fit.LeftOut)
}

var rejectionTexts = map[screen.Reason]string{
	screen.Spike:        "in spikes",
	screen.Dropout:      "of exactly 0 among others that are not near it",
	screen.Contradicted: "that others at the same place contradict",
}

// ScreeningText tells the user what screening found, a line for each finding, given the robots' names.
func (f Fit) ScreeningText(robots []string) (lines []string) {
	counts := map[screen.Reason]int{}
	for _, rejection := range f.Screening.Rejected {
		counts[rejection.Reason]++
	}
	for _, reason := range screen.Reasons {
		if count := counts[reason]; count == 1 {
			lines = append(lines, "left out 1 reading "+rejectionTexts[reason])
		} else if count > 1 {
			lines = append(lines, fmt.Sprintf("left out %d readings %s", count, rejectionTexts[reason]))
		}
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
