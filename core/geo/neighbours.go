package geo

import (
	"math"
	"math/bits"

	"fieldfuse/core/parallel"
)

// leafPoints are about as many as it is quicker to scan than to split.
const leafPoints = 12

// Neighbours answers which of a fixed set of points lie nearest to another. It is a k-d tree in
// flat arrays: gonum's spends most of a large map's time on interfaces and allocation.
type Neighbours struct {
	// points is ordered so that each node holds a run of them, and its children the two halves.
	points []numbered
	// cuts is a heap, from 1.
	cuts []cut
}

type numbered struct {
	at    [2]float64
	index int
}

type cut struct {
	axis int
	at   float64
}

// Neighbour is a point's index, and its squared distance from another.
type Neighbour struct {
	Index    int
	SquareM2 float64
}

func number(points []Point) []numbered {
	all := make([]numbered, len(points))
	for i, p := range points {
		all[i] = numbered{[2]float64{p.X, p.Y}, i}
	}
	return all
}

// NewNeighbours indexes the points, of which there must be at least one.
func NewNeighbours(points []Point) *Neighbours {
	n := &Neighbours{number(points), make([]cut, 1<<bits.Len(uint(len(points)/leafPoints)))}
	n.build(1, n.points)
	return n
}

func (n *Neighbours) build(node int, points []numbered) {
	const worthSharing = 4096
	if len(points) <= leafPoints {
		return
	}
	n.cuts[node] = halve(points)
	if half := len(points) / 2; len(points) > worthSharing {
		parallel.Chunks(2, 1, func(side, _ int) { n.build(2*node+side, [][]numbered{points[:half], points[half:]}[side]) })
	} else {
		n.build(2*node, points[:half])
		n.build(2*node+1, points[half:])
	}
}

// halve puts the median across the points' longer side in the middle, by Hoare's selection.
func halve(points []numbered) cut {
	const probes = 16
	low, high := points[0].at, points[0].at
	for i := len(points) - 1; i > 0; i -= 1 + len(points)/probes {
		for axis, at := range points[i].at {
			if at < low[axis] {
				low[axis] = at
			} else if at > high[axis] {
				high[axis] = at
			}
		}
	}
	axis, middle := 0, len(points)/2
	if high[1]-low[1] > high[0]-low[0] {
		axis = 1
	}
	// Logs are nearly sorted in runs, which a pivot from a fixed place would suffer from.
	for from, to, luck := 0, len(points)-1, uint64(len(points)); from < to; {
		luck = luck*6364136223846793005 + 1442695040888963407
		pivot, i, j := points[from+int(luck>>32*uint64(to-from+1)>>32)].at[axis&1], from, to
		for i <= j {
			for points[i].at[axis&1] < pivot {
				i++
			}
			for points[j].at[axis&1] > pivot {
				j--
			}
			if i <= j {
				points[i], points[j] = points[j], points[i]
				i, j = i+1, j-1
			}
		}
		if j < middle {
			from = i
		}
		if middle < i {
			to = j
		}
	}
	return cut{axis, points[middle].at[axis]}
}

// Clusters divides the points into compact groups of up to a size, and returns the indices in
// up to some number of them, evenly spread.
func Clusters(points []Point, size, count int) (clusters [][]int) {
	var divide func(points []numbered, count, turn int)
	divide = func(points []numbered, count, turn int) {
		switch half := len(points) / 2; {
		case count == 0:
		case len(points) > size:
			halve(points)
			first := (count + bits.OnesCount(uint(turn))%2) / 2
			divide(points[:half], first, 2*turn)
			divide(points[half:], count-first, 2*turn+1+count%2)
		default:
			cluster := make([]int, len(points))
			for i, p := range points {
				cluster[i] = p.index
			}
			clusters = append(clusters, cluster)
		}
	}
	divide(number(points), count, 1)
	return clusters
}

// Nearest returns the index of the closest point.
func (n *Neighbours) Nearest(p Point) int {
	var buffer [1]Neighbour
	if found := n.Near(buffer[:], p, 1); len(found) > 0 {
		return found[0].Index
	}
	return 0 // p is not a number
}

// NearestK returns the indices of up to k points, closest first.
func (n *Neighbours) NearestK(p Point, k int) []int {
	found := n.Near(make([]Neighbour, k), p, k)
	indices := make([]int, len(found))
	for i, neighbour := range found {
		indices[i] = neighbour.Index
	}
	return indices
}

// Near returns up to k points, closest first. It writes over the buffer, if that has room.
func (n *Neighbours) Near(buffer []Neighbour, p Point, k int) []Neighbour {
	return n.NearExcept(buffer, p, k, nil)
}

// NearExcept passes over the points that hidden, unless it is nil, is true of.
func (n *Neighbours) NearExcept(buffer []Neighbour, p Point, k int, hidden func(index int) bool) []Neighbour {
	if cap(buffer) < k {
		buffer = make([]Neighbour, k)
	}
	found, count, withinM2 := buffer[:k], 0, math.Inf(1)
	n.walk(p, &withinM2, func(leaf []numbered) {
		for i := range leaf {
			dx, dy := leaf[i].at[0]-p.X, leaf[i].at[1]-p.Y
			squareM2 := dx*dx + dy*dy
			if !(squareM2 < withinM2) || hidden != nil && hidden(leaf[i].index) {
				continue
			}
			slot := min(count, k-1)
			for ; slot > 0 && found[slot-1].SquareM2 > squareM2; slot-- {
				found[slot] = found[slot-1]
			}
			if found[slot], count = (Neighbour{leaf[i].index, squareM2}), min(count+1, k); count == k {
				withinM2 = found[k-1].SquareM2
			}
		}
	})
	return found[:count]
}

// Within calls visit for each point whose squared distance is less than a limit.
func (n *Neighbours) Within(p Point, withinM2 float64, visit func(Neighbour)) {
	n.walk(p, &withinM2, func(leaf []numbered) {
		for i := range leaf {
			if dx, dy := leaf[i].at[0]-p.X, leaf[i].at[1]-p.Y; dx*dx+dy*dy < withinM2 {
				visit(Neighbour{leaf[i].index, dx*dx + dy*dy})
			}
		}
	})
}

// walk gives scan each leaf that could hold a point within a limit, which scan may lower.
func (n *Neighbours) walk(p Point, withinM2 *float64, scan func([]numbered)) {
	type branch struct {
		node, from, to int32
		// gap is how far p is from the branch along each axis.
		gap [2]float64
	}
	var stack [32]branch
	at := [2]float64{p.X, p.Y}
	stack[0] = branch{node: 1, to: int32(len(n.points))}
	for top := 1; top > 0; {
		top--
		b := stack[top]
		if b.gap[0]*b.gap[0]+b.gap[1]*b.gap[1] >= *withinM2 {
			continue
		}
		for b.to-b.from > leafPoints {
			c, middle, far := n.cuts[b.node], b.from+(b.to-b.from)/2, &stack[top]
			offset := at[c.axis&1] - c.at
			far.gap = b.gap
			if far.gap[c.axis&1], top = offset, top+1; offset < 0 {
				far.node, far.from, far.to, b.node, b.to = 2*b.node+1, middle, b.to, 2*b.node, middle
			} else {
				far.node, far.from, far.to, b.node, b.from = 2*b.node, b.from, middle, 2*b.node+1, middle
			}
		}
		scan(n.points[b.from:b.to])
	}
}
