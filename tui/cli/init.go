package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/charmbracelet/x/term"

	"fieldfuse/mission/interview"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/traffic"
)

type initCommand struct {
	File string   `arg:"" optional:"" help:"The profile to write. Default: survey.toml, or with --from the built-in's name."`
	Link []string `sep:"none" placeholder:"LINK" xor:"source" help:"Listen here. Repeatable. Default: every serial port, and udp:14550 on this machine."`
	From string   `placeholder:"NAME" xor:"source" predictor:"builtin" help:"Ask nothing, and write a built-in profile to edit: ${builtins}."`
	listenFlags
}

func (*initCommand) Help() string {
	return "It listens for robots and asks about their sensors, the area and the budgets, one line at a time. It moves no robot and replaces no file.\n\n" +
		"Examples:\n\n    fieldfuse init\n    fieldfuse init pond.toml --link 'serial:/dev/ttyUSB0?baud=115200'\n    fieldfuse init --from lake"
}

func (c *initCommand) Run(env *environment) error {
	path := cmp.Or(c.File, cmp.Or(c.From, "survey")+".toml")
	text, err := c.text(env, path)
	if err != nil {
		return err
	}
	if err := profiles.Create(path, []byte(text)); err != nil {
		return err
	}
	file := shellWord(path)
	rows := [][]string{{"Wrote " + path + ". Next:"}, nil, {"  fieldfuse check " + file, "what it will do, and what is wrong with it"}}
	if c.From != "" {
		return printTable(env.out, append(rows, []string{"  fieldfuse run " + file, "fly it; its robots are simulated until you give them links"}))
	}
	return printTable(env.out, append(rows,
		[]string{"  fieldfuse run " + file + " --rehearse", "fly it in simulation"},
		[]string{"  fieldfuse run " + file, "fly it; nothing moves until you confirm"}))
}

func (c *initCommand) text(env *environment, path string) (string, error) {
	if c.From != "" {
		text, err := profiles.BuiltinText(c.From)
		return text, cmp.Or(err, checkNew(path))
	}
	links, err := c.links()
	if err = cmp.Or(err, checkNew(path), c.check()); err != nil {
		return "", err
	}
	return interview.Run(interview.Config{
		Path: path, Links: links, Answers: os.Stdin, Questions: env.log, Echo: !term.IsTerminal(os.Stdin.Fd()),
		Listen: func(address port.Address) (traffic.Report, error) {
			stream := address.Open()
			defer func() { _ = stream.Close() }()
			if fault := stream.Fault(); fault != nil {
				return traffic.Report{}, fault
			}
			return c.listen(context.Background(), stream)
		},
	})
}

// checkNew spares the operator questions whose answers could not be kept.
func checkNew(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return profiles.Refuse(path, "already exists; name another file, as in: fieldfuse init other.toml")
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return profiles.Refuse(path, "is in no folder that exists; make %s first", filepath.Dir(path))
	}
	return nil
}

func (c *initCommand) links() (links []port.Address, err error) {
	given := c.Link
	if given == nil {
		attached, _ := port.List() // links can still be typed
		for _, p := range attached {
			given = append(given, "serial:"+cmp.Or(p.StableName, p.Device))
		}
		given = append(given, "udp:14550")
	}
	for _, link := range given {
		address, err := port.ParseAddress(link)
		if err != nil {
			return nil, profiles.Refuse("--link", "%v", err)
		}
		links = append(links, address)
	}
	return links, nil
}
