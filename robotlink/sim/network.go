package sim

// Network is some robots on one port, each of which hears all that is sent. It implements port.Port.
type Network struct {
	Robots    []*Robot
	delivered []byte
}

// Receive implements port.Port.
func (n *Network) Receive(nowS float64) []byte {
	n.delivered = n.delivered[:0]
	for _, robot := range n.Robots {
		n.delivered = append(n.delivered, robot.Receive(nowS)...)
	}
	return n.delivered
}

// Send implements port.Port.
func (n *Network) Send(nowS float64, frame []byte, urgent bool) {
	for _, robot := range n.Robots {
		robot.Send(nowS, frame, urgent)
	}
}

// Fault implements port.Port. The port is at fault only if it is every robot's radio that is.
func (n *Network) Fault() (fault error) {
	for _, robot := range n.Robots {
		if fault = robot.Fault(); fault == nil {
			return nil
		}
	}
	return fault
}
