package geo

import (
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"
)

// Neighbours answers which of a fixed set of points lie nearest to another.
type Neighbours struct{ tree *kdtree.Tree }

// NewNeighbours indexes the points, of which there must be at least one.
func NewNeighbours(points []Point) *Neighbours {
	numbered := make(numberedPoints, len(points))
	for i, p := range points {
		numbered[i] = numberedPoint{p, i}
	}
	return &Neighbours{kdtree.New(numbered, false)}
}

// Nearest returns the index of the closest point.
func (n *Neighbours) Nearest(p Point) int {
	found, _ := n.tree.Nearest(numberedPoint{Point: p})
	return found.(numberedPoint).index
}

// NearestK returns the indices of up to k points, closest first.
func (n *Neighbours) NearestK(p Point, k int) []int {
	keeper := kdtree.NewNKeeper(k)
	n.tree.NearestSet(keeper, numberedPoint{Point: p})
	indices := make([]int, len(keeper.Heap))
	for i, found := range keeper.Heap {
		indices[i] = found.Comparable.(numberedPoint).index
	}
	return indices
}

type numberedPoint struct {
	Point
	index int
}

func (p numberedPoint) along(q numberedPoint, axis kdtree.Dim) float64 {
	if axis == 0 {
		return p.X - q.X
	}
	return p.Y - q.Y
}

func (p numberedPoint) Compare(other kdtree.Comparable, axis kdtree.Dim) float64 {
	return p.along(other.(numberedPoint), axis)
}

func (numberedPoint) Dims() int { return 2 }

func (p numberedPoint) Distance(other kdtree.Comparable) float64 {
	offset := p.Sub(other.(numberedPoint).Point)
	return offset.Dot(offset)
}

type numberedPoints []numberedPoint

func (p numberedPoints) Index(i int) kdtree.Comparable         { return p[i] }
func (p numberedPoints) Len() int                              { return len(p) }
func (p numberedPoints) Slice(start, end int) kdtree.Interface { return p[start:end] }

// Pivot sorts, because gonum's own medians draw on the global random source, which would break
// ties between equally near points differently on each run.
func (p numberedPoints) Pivot(axis kdtree.Dim) int {
	slices.SortFunc(p, func(a, b numberedPoint) int {
		switch offset := a.along(b, axis); {
		case offset < 0:
			return -1
		case offset > 0:
			return 1
		}
		return a.index - b.index
	})
	return len(p) / 2
}
