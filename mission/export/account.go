package export

import (
	"fmt"

	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

// accountOf tells how a mission's map was made. Like the summary, it holds only what the records do.
func accountOf(s *mission.State, summary Summary) Account {
	kind := "Mission"
	if s.Profile.Simulated() {
		kind = "Simulated mission"
	}
	account := Account{
		Title: summary.Name, Method: summary.Method, Scores: summary.Scores, TruthRMSE: summary.TruthRMSE, Screening: summary.Screening,
		About: fmt.Sprintf("%s of %s, planned by %s; %s after %s.", kind, counted(len(s.Robots), "robot"), summary.Planner, summary.State, mission.ClockText(s.TS)),
	}
	for _, mark := range s.Marks {
		at, what := s.Profile.Frame.ToUser(mark.Centre), "a zone"
		if !mark.Zone {
			what = "a focus of weight " + label(mark.Weight)
		}
		account.About += fmt.Sprintf(" The operator added %s, of radius %s, at %.8g, %.8g.", what, lengthText(mark.RadiusM), at.X, at.Y)
	}
	for i, robot := range summary.Robots {
		ending := "home"
		if !robot.Home {
			ending, account.Warnings = "not home", append(account.Warnings, robot.Name+" was not home when the mission ended")
		}
		if robot.Reason != "" {
			ending += "; " + robot.Reason
		}
		account.Experts = append(account.Experts, robot.Expert)
		account.Budgets = append(account.Budgets, budgetsOf(&s.Robots[i], ending)...)
		for _, rejection := range robot.RejectedBy {
			account.Unread = append(account.Unread, Unread{robot.Name, rejection.Reason, rejection.Count})
		}
	}
	if summary.Earlier != nil {
		account.Experts = append(account.Experts, *summary.Earlier)
	}
	for _, name := range summary.LeftOut {
		account.Warnings = append(account.Warnings, model.LeftOutText(name))
	}
	return account
}

// budgetsOf gives a robot that went out several times a row for each sortie, and one for their sum.
func budgetsOf(r *mission.Robot, ending string) (rows []Budgets) {
	flights := r.Flights()
	if len(flights) == 1 {
		return []Budgets{{r.Name, ending, r.Used, flights[0].Budget}}
	}
	for i, flight := range flights {
		row := Budgets{fmt.Sprintf("%s, sortie %d", r.Name, i+1), "home", flight.Used, flight.Budget}
		if i == len(flights)-1 {
			row.Ending = ending
		} else if flight.Homing != nil {
			row.Ending += "; " + flight.Homing.Reason
		}
		rows = append(rows, row)
	}
	return append(rows, Budgets{Robot: r.Name + ", in all", Used: r.Total()})
}
