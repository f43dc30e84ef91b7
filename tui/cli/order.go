package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/mission"
	"fieldfuse/mission/remote"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

type orderCommand struct {
	Words []string `arg:"" name:"order" help:"[DIR] hold|resume|recall|sortie [ROBOT], [DIR] budget [ROBOT] KEY=VALUE, or [DIR] fuse."`
}

func (*orderCommand) Help() string {
	return "Without a robot, an order is for the whole team. DIR is needed only if several missions are running. " +
		"A budget's key is budget_s, budget_m, budget_wh or budget_samples, and 0 removes it.\n\n" +
		"Example:\n\n    fieldfuse order recall\n    fieldfuse order trial budget hare budget_s=1800"
}

var orderVerbs = map[string]mission.Verb{
	"hold": mission.Hold, "resume": mission.Resume, "recall": mission.Recall, "budget": mission.Set, "fuse": mission.Fuse, "sortie": mission.Sortie,
}

// parse returns the folder, if one was given, and the instruction.
func (c *orderCommand) parse() (folder string, in mission.Instruction, err error) {
	words := c.Words
	refuse := func(mend string) error { return profiles.Refuse("order "+strings.Join(c.Words, " "), "%s", mend) }
	if orderVerbs[strings.ToLower(words[0])] == "" && len(words) > 1 {
		folder, words = words[0], words[1:]
	}
	if in.Verb, words = orderVerbs[strings.ToLower(words[0])], words[1:]; in.Verb == "" {
		return "", in, refuse("is not an order; give hold, resume, recall, budget, sortie or fuse")
	}
	if in.Verb == mission.Set {
		last := max(len(words)-1, 0)
		key, value, _ := strings.Cut(strings.Join(words[last:], ""), "=")
		in.Setting, words = profiles.Setting("budget_"+strings.TrimPrefix(strings.ToLower(key), "budget_")), words[:last]
		if in.Value, err = strconv.ParseFloat(value, 64); err != nil || !slices.Contains(profiles.Budgets, in.Setting) {
			return "", in, refuse("needs a budget last, as in budget_s=1800; the others are budget_m, budget_wh and budget_samples")
		}
	}
	if len(words) > 1 || len(words) > 0 && in.Verb == mission.Fuse {
		return "", in, refuse("has too many words; see fieldfuse order --help")
	}
	in.Robot = strings.Join(words, "")
	return folder, in, nil
}

func (c *orderCommand) Run(env *environment) error {
	folder, instruction, err := c.parse()
	if err != nil {
		return err
	}
	client, err := findMission(folder)
	if err != nil {
		return err
	}
	defer client.Close()
	robots := []string{instruction.Robot}
	if instruction.Verb == mission.Set && instruction.Robot == "" {
		robots = nil
		for _, robot := range client.Snapshot().Robots {
			robots = append(robots, robot.Name)
		}
	}
	for _, instruction.Robot = range robots {
		if refusal := client.Order(view.Order{Instruction: instruction}); errors.Is(refusal, remote.ErrGone) {
			return refusal
		} else if refusal != nil {
			err = errors.Join(err, profiles.Refuse("the order was refused", "%v", refusal))
		}
	}
	if err == nil {
		env.tell("The order was taken.")
	}
	return err
}
