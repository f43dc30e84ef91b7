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
		account.Budgets = append(account.Budgets, Budgets{robot.Name, ending, s.Robots[i].Used, s.Robots[i].Budget})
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
