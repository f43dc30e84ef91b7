package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"

	"fieldfuse/core/fusion"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

// Summary is summary.json. It holds nothing but what the journal does, so a replay gives the same.
type Summary struct {
	Name      string        `json:"name"`
	State     mission.Phase `json:"state"`
	Seed      uint64        `json:"seed"`
	Planner   string        `json:"planner"`
	Field     string        `json:"field"`
	Unit      string        `json:"unit"`
	DurationS float64       `json:"duration_s"`
	Samples   int           `json:"samples"`
	// Method is the recommended one, whose map is map.csv.
	Method fusion.Method  `json:"method"`
	Scores []fusion.Score `json:"scores"`
	// TruthRMSE is each method's error against the simulated truth.
	TruthRMSE map[fusion.Method]float64 `json:"truth_rmse,omitempty"`
	Robots    []RobotSummary            `json:"robots"`
	// Earlier is the expert on samples from before the mission.
	Earlier *Expert `json:"earlier,omitempty"`
	// LeftOut names the experts whose fit failed.
	LeftOut   []string  `json:"left_out,omitempty"`
	Screening Screening `json:"screening,omitzero"`
	// OutOfRange says where map.csv leaves the field's physical range.
	OutOfRange []Breach `json:"out_of_range,omitempty"`
}

// Expert is a robot's part in a fusion.
type Expert struct {
	Name    string `json:"name"`
	Samples int    `json:"samples"`
	// LengthscaleM is east, then north.
	LengthscaleM [2]float64 `json:"lengthscale_m"`
	SignalSD     float64    `json:"signal_sd"`
	NoiseSD      float64    `json:"noise_sd"`
}

// ExpertOf describes a robot's process.
func ExpertOf(name string, samples int, hyper gp.Hyper) Expert {
	return Expert{name, samples, [2]float64{hyper.LengthM.X, hyper.LengthM.Y}, hyper.SignalSD, hyper.NoiseSD}
}

// RobotSummary is a robot's part in a mission.
type RobotSummary struct {
	Expert
	// Rejected counts the readings that were left out, and RejectedBy says why.
	Rejected   int                `json:"rejected"`
	RejectedBy mission.Rejections `json:"rejected_by,omitempty"`
	// Offset is how much higher it reads than the others where they overlap, if that is clear.
	Offset float64 `json:"offset,omitempty"`
	UsedS  float64 `json:"used_s"`
	UsedM  float64 `json:"used_m"`
	UsedWh float64 `json:"used_wh"`
	Home   bool    `json:"home"`
	// Cause and Reason say why it turned home.
	Cause  mission.Cause `json:"cause,omitempty"`
	Reason string        `json:"reason,omitempty"`
	// Sorties is given if there were several. The figures above are then their sums, and the last one's ending.
	Sorties []SortieSummary `json:"sorties,omitempty"`
}

// SortieSummary is what one sortie took.
type SortieSummary struct {
	LaunchedS float64       `json:"launched_s"`
	Samples   int           `json:"samples"`
	UsedS     float64       `json:"used_s"`
	UsedM     float64       `json:"used_m"`
	UsedWh    float64       `json:"used_wh"`
	Cause     mission.Cause `json:"cause,omitempty"`
	Reason    string        `json:"reason,omitempty"`
}

func sortiesOf(r *mission.Robot) (sorties []SortieSummary) {
	if r.Flown == nil {
		return nil
	}
	for _, flight := range r.Flights() {
		used, homing := flight.Used, cmp.Or(flight.Homing, &mission.TurnHome{})
		sorties = append(sorties, SortieSummary{flight.FromTS, int(used.Samples), used.S, used.M, used.Wh, homing.Cause, homing.Reason})
	}
	return sorties
}

func summarise(s *mission.State, fused model.Fusion) Summary {
	summary := Summary{
		Name: s.Profile.Name, State: s.Phase, Seed: s.Seed, Planner: s.Profile.Plan.Planner,
		Field: s.Profile.Field.Name, Unit: s.Profile.Field.Unit, DurationS: s.TS, Samples: len(s.Samples),
		Method: fused.Recommended, Scores: append([]fusion.Score{}, fused.Scores...),
		Screening: ScreeningOf(s.Data(), fused.Fit, s.Profile.RobotNames(), s.Profile.Frame, nil),
	}
	if !s.Phase.Over() {
		summary.State = mission.Interrupted
	}
	for i := range s.Robots {
		r := &s.Robots[i]
		used := r.Total()
		robot := RobotSummary{
			Expert: ExpertOf(r.Name, int(used.Samples), fused.Experts[i]), Rejected: r.Rejected.Total(), RejectedBy: r.Rejected,
			UsedS: used.S, UsedM: used.M, UsedWh: used.Wh, Home: r.Parked != nil && !r.Parked.Away, Sorties: sortiesOf(r),
		}
		if r.Homing != nil {
			robot.Cause, robot.Reason = r.Homing.Cause, r.Homing.Reason
		}
		summary.Robots = append(summary.Robots, robot)
	}
	if earlier := len(s.Profile.Earlier); earlier > 0 {
		summary.Earlier = new(ExpertOf(model.EarlierName, earlier, fused.Experts[len(s.Robots)]))
	}
	summary.LeftOut = fused.LeftOutNames(s.Profile.RobotNames())
	for _, offset := range fused.Offsets {
		summary.Robots[offset.Robot].Offset = offset.By
	}
	for _, sensor := range fused.Screening.Sensors {
		if sensor.Corrected {
			summary.Robots[sensor.Robot].Offset = sensor.Offset
		}
	}
	return summary
}

// WriteJSON writes a summary as people and programs can both read it.
func WriteJSON(w io.Writer, summary any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(summary)
}

// JSON writes a value to a file.
func JSON(path string, value any) error {
	return writeFile(path, func(w *bufio.Writer) { _ = WriteJSON(w, value) })
}
