package cli

import (
	"context"
	"fmt"
	"os/signal"
	"strings"
	"syscall"

	"fieldfuse/mission/fleet"
	"fieldfuse/mission/rehearsal"
	"fieldfuse/profiles"
)

type simCommand struct {
	profileFlags
	UDP uint16 `name:"udp" placeholder:"PORT" help:"Send to UDP ports on this machine from this one up, in place of ptys."`
}

func (*simCommand) Help() string {
	return "It prints a line for each robot, NAME LINK, with a second link for its agent in a silent mission. It runs in real time until it is interrupted.\n\nExample:\n\n    fieldfuse sim demo"
}

func (c *simCommand) Run(env *environment) error {
	written, err := profiles.LoadForSimulation(c.Profile, c.Set...)
	if err != nil {
		return err
	}
	profile := rehearsal.WithField(written, c.Seed)
	tellMadeUp(env, written, profile)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	server, err := fleet.NewServer(profile, c.Seed, int(c.UDP))
	if err != nil {
		return err
	}
	command := []string{"fieldfuse run", shellWord(c.Profile)}
	overrides := c.Set
	for i, link := range server.Links {
		if name := profile.Robots[i].Name; profile.Plan.Silent {
			_, _ = fmt.Fprintln(env.out, name, link, server.AgentLinks[i])
			env.tell("Its agent: fieldfuse agent --link %s --dir %s", shellWord(server.AgentLinks[i]), shellWord("agent-"+name))
		} else {
			_, _ = fmt.Fprintln(env.out, name, link)
		}
		overrides = append(overrides, fmt.Sprintf("robot.%s.link=%s", profile.Robots[i].Name, link))
	}
	for _, override := range overrides {
		command = append(command, "--set", shellWord(override))
	}
	env.tell("Serving until Ctrl-C. In another terminal: %s", strings.Join(command, " "))
	return server.Run(ctx)
}
