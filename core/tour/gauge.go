package tour

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/simd"
)

// A sample's gain is worked out from the nearest few others, which screen off the rest, and summed
// over the nearest few patches of the map. So it costs the same in a mission of any size.
const (
	screeningSamples = 12
	// A spacing is this many patches wide, and this many means of known samples.
	patchesAcross, meansAcross = 2.5, 3
	windowPatches              = len(simd.Block{}) * simd.Lanes
)

// gauge says how much a sample at a site would take off the map's summed variance, given the
// samples that are known and planned. Places in it are in the kernel's metric.
type gauge struct {
	kernel *gp.Correlation
	sites  []geo.Point

	patches    *geo.Neighbours
	patchAt    []geo.Point
	patchWorth []float64
	// spread is that of the sites within a patch.
	spread  float64
	windows []*window

	grid    geo.Grid
	buckets [][]mark
}

// window holds the patches round one site.
type window struct {
	places [len(simd.Block{})]simd.Place
	worth  simd.Block
}

// mark is a sample. Its site is noSite unless it is only planned.
type mark struct {
	at    geo.Point
	noise float64
	site  int32
}

const noSite = -1

// newGauge takes the distance that samples are expected to end up apart.
func newGauge(p *Problem, kernel *gp.Correlation, spacingM float64) *gauge {
	g := &gauge{kernel: kernel, windows: make([]*window, len(p.Sites.At))}
	for _, at := range p.Sites.At {
		g.sites = append(g.sites, kernel.InUnits(at))
	}
	spacing := spacingM * math.Sqrt(math.Abs(kernel.InUnits(geo.Point{X: 1}).Cross(kernel.InUnits(geo.Point{Y: 1}))))
	g.layPatches(p, spacing/patchesAcross)
	bounds := geo.BoundsOf(g.sites...).Pad(spacing)
	g.grid = geo.GridOver(bounds, max(1.5*spacing, bounds.SizeM()/100))
	g.buckets = make([][]mark, g.grid.Len())

	// A long log says no more to a plan than one mean for each part of its spacing.
	places := gp.Places(p.Known)
	for i := range places {
		places[i] = kernel.InUnits(places[i])
	}
	groupOf, firstOf := geo.Bin(places, spacing/meansAcross)
	means := make([]mark, len(firstOf))
	for i, group := range groupOf {
		weight, mean := 1/kernel.Nugget(p.Known[i].Doubt), &means[group]
		mean.noise += weight // a precision, for now
		mean.at = mean.at.Towards(places[i], weight/mean.noise)
	}
	for _, mean := range means {
		g.put(mark{mean.at, 1 / mean.noise, noSite})
	}
	return g
}

func (g *gauge) layPatches(p *Problem, size float64) {
	if p.Sites.Stations {
		size = 1e-9
	}
	groupOf, firstOf := geo.Bin(g.sites, size)
	g.patchAt, g.patchWorth = make([]geo.Point, len(firstOf)), make([]float64, len(firstOf))
	counts := make([]float64, len(firstOf))
	for site, group := range groupOf {
		counts[group]++
		g.patchAt[group], g.patchWorth[group] = g.patchAt[group].Towards(g.sites[site], 1/counts[group]), g.patchWorth[group]+p.Worth[site]
	}
	g.patches, g.spread = geo.NewNeighbours(g.patchAt), size*size/6
}

func (g *gauge) windowOf(site int32) *window {
	if g.windows[site] == nil {
		var buffer [windowPatches]geo.Neighbour
		w := &window{}
		for k, near := range g.patches.Near(buffer[:], g.sites[site], windowPatches) {
			place, l := &w.places[k/simd.Lanes], k%simd.Lanes
			place.X[l], place.Y[l], place.Spread[l] = g.patchAt[near.Index].X, g.patchAt[near.Index].Y, g.spread
			w.worth[k/simd.Lanes][l] = g.patchWorth[near.Index]
		}
		g.windows[site] = w
	}
	return g.windows[site]
}

func (g *gauge) bucket(at geo.Point) *[]mark {
	col, row := g.grid.Locate(at)
	return &g.buckets[row*g.grid.Cols+col]
}

func (g *gauge) put(m mark) { *g.bucket(m.at) = append(*g.bucket(m.at), m) }

// plan adds a sample at a site, and unplan takes it away.
func (g *gauge) plan(site int32, noise float64) { g.put(mark{g.sites[site], noise, site}) }

func (g *gauge) unplan(site int32) {
	bucket := g.bucket(g.sites[site])
	for i, m := range *bucket {
		if last := len(*bucket) - 1; m.site == site {
			(*bucket)[i], *bucket = (*bucket)[last], (*bucket)[:last]
			return
		}
	}
}

// nearby holds the marks nearest to a place, closest first.
type nearby struct {
	marks   [screeningSamples]*mark
	squares [screeningSamples]float64
	count   int
}

// around passes over the planned sample at one site.
func (g *gauge) around(n *nearby, at geo.Point, without int32) {
	const maxRings = 3
	col, row := g.grid.Locate(at)
	n.count = 0
	for ring := 0; ring <= maxRings && (ring <= 1 || n.count < screeningSamples); ring++ {
		for y := max(row-ring, 0); y <= min(row+ring, g.grid.Rows-1); y++ {
			step := 1
			if y != row-ring && y != row+ring {
				step = 2 * ring
			}
			for x := col - ring; x <= col+ring; x += step {
				if x >= 0 && x < g.grid.Cols {
					n.consider(g.buckets[y*g.grid.Cols+x], at, without)
				}
			}
		}
	}
}

func (n *nearby) consider(bucket []mark, at geo.Point, without int32) {
	for i := range bucket {
		offset := bucket[i].at.Sub(at)
		square, slot := offset.Dot(offset), min(n.count, screeningSamples-1)
		if n.count == screeningSamples && square >= n.squares[slot] || bucket[i].site == without && without != noSite {
			continue
		}
		for ; slot > 0 && n.squares[slot-1] > square; slot-- {
			n.marks[slot], n.squares[slot] = n.marks[slot-1], n.squares[slot-1]
		}
		n.marks[slot], n.squares[slot], n.count = &bucket[i], square, min(n.count+1, screeningSamples)
	}
}

// gain is Σ worth·cov(patch, site)² / (var(site) + noise), given some marks.
func (g *gauge) gain(site int32, noise float64, given *nearby) float64 {
	const most = screeningSamples + 1
	var places [(most + simd.Lanes - 1) / simd.Lanes]simd.Place
	var points [most]geo.Point
	var factor [most][most]float64
	var blocks [most]simd.Block
	var rows [most]*simd.Block
	n, w := given.count, g.windowOf(site)
	for i := range n + 1 {
		nugget := noise
		if points[i] = g.sites[site]; i < n {
			points[i], nugget = given.marks[i].at, given.marks[i].noise
		}
		places[i/simd.Lanes].X[i%simd.Lanes], places[i/simd.Lanes].Y[i%simd.Lanes] = points[i].X, points[i].Y
		// The site goes last in a Cholesky factor, whose diagonal holds reciprocals.
		var correlations [len(places)]simd.Vec
		g.kernel.ToEach(correlations[:], points[i], places[:i/simd.Lanes+1])
		row, unexplained := &factor[i], 1.0
		for j := range i {
			sum := correlations[j/simd.Lanes][j%simd.Lanes]
			for k, earlier := range factor[j][:j] {
				sum -= earlier * row[k]
			}
			row[j] = sum * factor[j][j]
			unexplained -= row[j] * row[j]
		}
		row[i], rows[i] = 1/math.Sqrt(max(unexplained, 0)+nugget), &blocks[i]
		g.kernel.ToEach(blocks[i][:], points[i], w.places[:])
	}
	// Going back through the factor gives the marks' weights in predicting the site.
	weights := factor[n]
	for i := n - 1; i >= 0; i-- {
		weights[i] *= factor[i][i]
		for k, entry := range factor[i][:i] {
			weights[k] -= entry * weights[i]
		}
	}
	simd.SubtractRows(&blocks[n], rows[:n], weights[:])
	var total float64
	for i := range blocks[n] {
		for l, covariance := range &blocks[n][i] {
			total += w.worth[i][l] * covariance * covariance
		}
	}
	return total * factor[n][n] * factor[n][n]
}
