package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"time"

	"fieldfuse/mission/export"
	"fieldfuse/mission/readings"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/traffic"
)

type listenFlags struct {
	Seconds float64 `default:"5" help:"How long to listen to a link."`
}

func (f listenFlags) check() error {
	if !(f.Seconds > 0 && f.Seconds < 1e6) {
		return profiles.Refuse("--seconds", "is %g; give a number above 0", f.Seconds)
	}
	return nil
}

func (f listenFlags) listen(ctx context.Context, p port.Port) (traffic.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(f.Seconds*float64(time.Second)))
	defer cancel()
	return traffic.Listen(ctx, p)
}

type inspectCommand struct {
	Target string `arg:"" help:"A link, such as serial:/dev/ttyUSB0?baud=57600 or udp:14550, or a .tlog file."`
	listenFlags
	JSON bool `name:"json" help:"Print JSON."`
}

func (*inspectCommand) Help() string {
	return "Example:\n\n    fieldfuse inspect 'serial:/dev/ttyUSB0?baud=57600'"
}

func (c *inspectCommand) Run(env *environment) error {
	report, err := c.census(env)
	if err != nil {
		return err
	}
	if c.JSON {
		return export.WriteJSON(env.out, report)
	}
	return printTable(env.out, censusRows(report))
}

func (c *inspectCommand) census(env *environment) (traffic.Report, error) {
	info, missing := os.Stat(c.Target)
	if readings.IsTlog(c.Target) || missing == nil && info.Mode().IsRegular() {
		return readings.Inspect(c.Target)
	}
	link := c.Target
	if missing == nil {
		link = "serial:" + link // a device, as ports lists it
	}
	address, err := port.ParseAddress(link)
	if err != nil {
		return traffic.Report{}, profiles.Refuse("the target", "%v, or name a .tlog file", err)
	} else if err := c.check(); err != nil {
		return traffic.Report{}, err
	}
	stream := address.Open()
	defer func() { _ = stream.Close() }()
	if fault := stream.Fault(); fault != nil {
		return traffic.Report{}, profiles.Refuse("the link", "%v", fault)
	}
	env.tell("Listening to %s for %g s.", address, c.Seconds)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return c.listen(ctx, stream)
}

func censusRows(report traffic.Report) [][]string {
	seconds := max(report.DurationS, 1e-3)
	rate := func(count int) string { return fmt.Sprintf("%.1f", float64(count)/seconds) }
	rows := [][]string{{"sysid", "robot", "mode", "armed", "at"}}
	for _, robot := range report.Robots {
		at := "no position"
		if robot.At != nil {
			at = fmt.Sprintf("[%.9g, %.9g]", robot.At.X, robot.At.Y)
		}
		rows = append(rows, []string{fmt.Sprint(robot.SysID), robot.Vehicle, robot.Mode, fmt.Sprint(robot.Armed), at})
	}
	rows = append(rows, nil, []string{"sensor", "from", "a second", "least", "most", "last"})
	for _, s := range report.Sensors {
		rows = append(rows, []string{
			s.Name, fmt.Sprintf("%d/%d", s.SysID, s.Component), rate(s.Readings), fmt.Sprintf("%.6g", s.Min), fmt.Sprintf("%.6g", s.Max), fmt.Sprintf("%.6g", s.Last),
		})
	}
	rows = append(rows, nil, []string{"message", "count", "a second"})
	for _, name := range slices.Sorted(maps.Keys(report.Messages)) {
		rows = append(rows, []string{name, fmt.Sprint(report.Messages[name]), rate(report.Messages[name])})
	}
	return append(rows, nil, []string{fmt.Sprintf("%.0f s at %.0f bytes a second, with %d other kinds of message, %d damaged frames and %d stray bytes.",
		seconds, float64(report.Bytes)/seconds, len(report.Unknown), report.BadFrames, report.SkippedBytes)})
}

type portsCommand struct {
	JSON bool `name:"json" help:"Print JSON."`
}

func (*portsCommand) Help() string { return "Example:\n\n    fieldfuse ports" }

func (c *portsCommand) Run(env *environment) error {
	attached, err := port.List()
	switch {
	case err != nil:
		return err
	case c.JSON:
		return export.WriteJSON(env.out, attached)
	case len(attached) == 0:
		env.tell("There are no serial ports. Plug a radio in, and try again.")
	}
	var rows [][]string
	for _, p := range attached {
		row := []string{port.Address{Scheme: port.Serial, Target: p.Device, Baud: port.DefaultBaud}.String()}
		if p.StableName != "" {
			row = append(row, "or, whenever it is plugged in, "+port.Address{Scheme: port.Serial, Target: p.StableName, Baud: port.DefaultBaud}.String())
		}
		rows = append(rows, row)
	}
	return printTable(env.out, rows)
}
