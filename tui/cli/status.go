package cli

import (
	"fmt"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

type statusCommand struct {
	Dir  string `arg:"" optional:"" help:"The mission's folder. Default: the only mission that is running."`
	JSON bool   `name:"json" help:"Print JSON."`
}

func (*statusCommand) Help() string { return "Example:\n\n    fieldfuse status --json" }

type missionStatus struct {
	Name      string        `json:"name"`
	Folder    string        `json:"folder"`
	State     string        `json:"state"`
	TS        float64       `json:"t_s"`
	Samples   int           `json:"samples"`
	Simulated bool          `json:"simulated"`
	Consoles  int           `json:"consoles"`
	PID       int           `json:"pid"`
	Robots    []robotStatus `json:"robots"`
	// FusedSamples is how many samples the latest fusion rests on.
	FusedSamples int      `json:"fused_samples"`
	Warnings     []string `json:"warnings"`
}

type robotStatus struct {
	Name     string        `json:"name"`
	Activity view.Activity `json:"activity"`
	Why      string        `json:"why"`
	// At is as the profile writes points.
	At      [2]float64 `json:"at"`
	Samples int        `json:"samples"`
	// Sortie counts from 1. What is used, and the budgets, are that sortie's.
	Sortie      int     `json:"sortie"`
	UsedSamples float64 `json:"used_samples"`
	UsedS       float64 `json:"used_s"`
	UsedM       float64 `json:"used_m"`
	UsedWh      float64 `json:"used_wh"`
	// A budget is left out where there is none.
	BudgetS       float64  `json:"budget_s,omitempty"`
	BudgetM       float64  `json:"budget_m,omitempty"`
	BudgetWh      float64  `json:"budget_wh,omitempty"`
	BudgetSamples float64  `json:"budget_samples,omitempty"`
	BatteryPct    *float64 `json:"battery_pct,omitempty"`
}

func stateOf(snapshot view.Snapshot) string {
	if snapshot.Unconfirmed {
		return "unconfirmed"
	}
	return string(snapshot.Phase)
}

func statusOf(s view.Snapshot) missionStatus {
	status := missionStatus{
		Name: s.Name, Folder: s.Files.Folder, State: stateOf(s), TS: s.Clock.TS, Samples: s.Samples, Simulated: s.Simulated, Consoles: s.Consoles,
		PID: s.ProcessID, Warnings: []string{},
	}
	if s.Fusion != nil {
		status.FusedSamples = s.Fusion.Samples
	}
	for _, r := range s.Robots {
		at := s.Frame.ToUser(r.At)
		robot := robotStatus{
			Name: r.Name, Activity: r.Activity, Why: r.Why, At: [2]float64{at.X, at.Y},
			Samples: int(r.Samples()), Sortie: r.Outings.Flown + 1, UsedSamples: r.Used.Samples, UsedS: r.Used.S, UsedM: r.Used.M, UsedWh: r.Used.Wh,
			BudgetS: r.Budget.S, BudgetM: r.Budget.M, BudgetWh: r.Budget.Wh, BudgetSamples: r.Budget.Samples,
		}
		if r.BatteryPct != robotlink.Unknown {
			robot.BatteryPct = &r.BatteryPct
		}
		status.Robots = append(status.Robots, robot)
	}
	for _, entry := range s.Log {
		if text := entry.Text; entry.Level == mission.Warning {
			if entry.Robot >= 0 {
				text = s.Robots[entry.Robot].Name + ": " + text
			}
			status.Warnings = append(status.Warnings, mission.ClockText(entry.TS)+" "+text)
		}
	}
	return status
}

func (c *statusCommand) Run(env *environment) error {
	client, err := findMission(c.Dir)
	if err != nil {
		return err
	}
	defer client.Close()
	status := statusOf(client.Snapshot())
	if c.JSON {
		return export.WriteJSON(env.out, status)
	}
	_, _ = fmt.Fprintln(env.out, profiles.Printable(fmt.Sprintf("%s: %s at %s, %s, consoles attached: %d. %s",
		status.Name, status.State, mission.ClockText(status.TS), profiles.Counted(status.Samples, "sample"), status.Consoles, status.Folder)))
	spent := func(used, budget float64) string {
		if budget == 0 {
			return fmt.Sprintf("%.0f", used)
		}
		return fmt.Sprintf("%.0f/%.0f", used, budget)
	}
	rows := [][]string{nil, {"robot", "doing", "sortie", "samples", "seconds", "metres", "watt-hours", "why"}}
	for _, r := range status.Robots {
		rows = append(rows, []string{
			r.Name, string(r.Activity), fmt.Sprint(r.Sortie), spent(r.UsedSamples, r.BudgetSamples), spent(r.UsedS, r.BudgetS), spent(r.UsedM, r.BudgetM), spent(r.UsedWh, r.BudgetWh), r.Why,
		})
	}
	const latest = 5
	for _, warning := range status.Warnings[max(len(status.Warnings)-latest, 0):] {
		rows = append(rows, []string{"Warning at " + warning})
	}
	return printTable(env.out, rows)
}
