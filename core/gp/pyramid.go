package gp

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// A prediction uses the nearest samples. Where those lie to one side or on one line, as beside a
// gap or a survey track, it also uses the nearest means of ever larger cells.
const (
	nearestSites = 22
	coarseSites  = 16
	coarsening   = 2.5
	maxLevels    = 8
	// taperShare of the way in from the first sample left out, a sample has its full weight.
	taperShare = 0.25
)

// site stands for the mean of some samples. Its covariance with another is taken to be the
// kernel's at their root-mean-square distance, which stays positive definite.
type site struct {
	// at is in the kernel's metric, and spread is the samples' mean squared distance from there.
	at     geo.Point
	spread float64
	// value has the trend taken off. weight is how many samples without doubt it is worth.
	value, weight float64
	// No sample is farther than reachM from the site's middle.
	reachM float32
	// parent is the coarser site that holds this one, or 0.
	parent int32
}

func (c *Correlation) siteOf(sample *Sample) site {
	return site{at: c.metric.apply(sample.At), value: sample.Value - c.Trend.at(sample.At), weight: 1 / (1 + sample.Doubt)}
}

// absorb takes in another site's samples, or if its weight is negative takes them out.
func (s *site) absorb(other site) {
	s.weight += other.weight
	share, offset := other.weight/s.weight, other.at.Sub(s.at)
	s.spread = max((1-share)*(s.spread+share*offset.Dot(offset))+share*other.spread, 0)
	s.at, s.value = s.at.Add(offset.Scale(share)), s.value+share*(other.value-s.value)
}

// pyramid averages samples at several resolutions.
type pyramid struct {
	kernel *Correlation
	// sites holds the samples themselves, and then each level's means.
	sites  []site
	levels []level
}

type level struct {
	*geo.Neighbours
	sites []int32
	// contrast is how much the field and noise vary between its neighbouring sites.
	contrast float64
}

func newPyramid(kernel *Correlation, samples []Sample) *pyramid {
	p := &pyramid{kernel: kernel, sites: make([]site, len(samples), len(samples)*3/2)}
	sites, places, bounds := make([]int32, len(samples)), make([]geo.Point, len(samples)), geo.BoundsOf()
	for i := range samples {
		p.sites[i] = kernel.siteOf(&samples[i])
		sites[i], places[i] = int32(i), p.sites[i].at
	}
	// A robot that stands still would fill every neighbourhood. So even the finest level averages
	// samples between which the field differs far less than the noise does.
	const shareOfNoise = 0.1
	cell := 1.0
	for cell > 1e-9 && 1-kernel.curve.at(cell) > shareOfNoise*kernel.Nugget(0) {
		cell /= 1.5
	}
	sites, places = p.addLevel(sites, places, cell)
	var radii []float64
	for _, place := range geo.Thin(places, 63) {
		near := p.levels[0].Near(nil, place, nearestSites)
		radii, bounds = append(radii, math.Sqrt(near[len(near)-1].SquareM2)), bounds.Extend(place)
	}
	slices.Sort(radii)
	cell = radii[len(radii)/2]
	p.levels[0].contrast = p.contrastAt(cell / 2)
	growth := max(coarsening, math.Pow(bounds.SizeM()/cell, 1.0/(maxLevels-1)))
	for kept := nearestSites; len(sites) > kept && len(p.levels) < maxLevels; kept, cell = coarseSites, cell*growth {
		sites, places = p.addLevel(sites, places, cell)
	}
	return p
}

// addLevel averages the sites in each cell of a size. It writes over their places.
func (p *pyramid) addLevel(finer []int32, places []geo.Point, cell float64) ([]int32, []geo.Point) {
	groupOf, firstOf := geo.Bin(places, cell)
	sites, known := make([]int32, len(firstOf)), int32(len(p.sites))
	for i, group := range groupOf {
		switch first := finer[firstOf[group]]; {
		case first == finer[i]:
			sites[group] = first // for as long as it is alone
			continue
		case sites[group] == first:
			sites[group], p.sites = int32(len(p.sites)), append(p.sites, p.sites[first])
		}
		p.sites[sites[group]].absorb(p.sites[finer[i]])
	}
	for i, group := range groupOf {
		if child, parent := &p.sites[finer[i]], &p.sites[sites[group]]; sites[group] >= known {
			awayM := p.kernel.metric.undo(child.at.Sub(parent.at)).Norm()
			child.parent, parent.reachM = sites[group], max(parent.reachM, 1.0001*float32(awayM)+child.reachM)
		}
	}
	for group, index := range sites {
		places[group] = p.sites[index].at
	}
	p.levels = append(p.levels, level{geo.NewNeighbours(places[:len(sites)]), sites, p.contrastAt(cell)})
	return sites, places[:len(sites)]
}

func (p *pyramid) contrastAt(distance float64) float64 {
	return 1 - p.kernel.curve.at(distance) + p.kernel.Nugget(0)
}

// holds reports whether a site holds a sample.
func (p *pyramid) holds(index, sample int32) bool {
	for sample < index && p.sites[sample].parent != 0 {
		sample = p.sites[sample].parent
	}
	return sample == index
}

// choice is a site that a prediction rests on. Its blur is added to its noise, and grows without
// bound as it is about to be left out. So the map is continuous, and has no seams.
type choice struct {
	site int32
	blur float64
}

// choose appends the sites for a point in the kernel's metric. hidden may be nil.
func (p *pyramid) choose(chosen []choice, at geo.Point, hidden func(site int32) bool, buffer []geo.Neighbour) []choice {
	first, count, fade := len(chosen), nearestSites, 1.0
	for i := 0; i < len(p.levels) && fade > 0; i, count = i+1, coarseSites {
		l := &p.levels[i]
		var except func(int) bool
		if hidden != nil {
			except = func(index int) bool { return hidden(l.sites[index]) }
		}
		near, known := l.NearExcept(buffer, at, count+1, except), len(chosen)
		if len(near) == 0 {
			break
		}
		least, edge := math.Sqrt(near[0].SquareM2), math.Sqrt(near[len(near)-1].SquareM2)
		// The margin leaves some weight to sites that are all equally far.
		if edge *= 1 + 1e-6; len(near) <= count {
			edge = math.MaxFloat32
		}
		var balance surround
		for _, neighbour := range near[:min(len(near), count)] {
			distance, index := math.Sqrt(neighbour.SquareM2), l.sites[neighbour.Index]
			weight := 1.0
			if inside := (edge - distance) / (taperShare * (edge - least)); inside < 1 {
				weight = inside
			}
			balance.add(p.sites[index].at.Sub(at).Scale(1/(distance+edge/20)), weight)
			blur := 1/(weight*fade) - 1
			if s := &p.sites[index]; i > 0 && s.spread > 0 {
				blur += 0.4 / max(s.weight, 1) // the mean of a few samples is not quite that of their cell
			}
			chosen = include(chosen, first, known, choice{index, l.contrast * blur})
		}
		fade *= balance.want()
	}
	return chosen
}

// include adds a choice, unless its site is among those from one index to another.
func include(chosen []choice, from, to int, c choice) []choice {
	const useless = 100
	for i := from; i < to; i++ {
		if chosen[i].site == c.site {
			chosen[i].blur = min(chosen[i].blur, c.blur)
			return chosen
		}
	}
	if c.blur > useless && len(chosen) > from {
		return chosen
	}
	return append(chosen, c)
}

// surround measures how evenly sites lie round a point, by the first two harmonics of their directions.
type surround struct {
	side, line geo.Point
	total      float64
}

func (s *surround) add(direction geo.Point, weight float64) {
	s.side = s.side.Add(direction.Scale(weight))
	s.line = s.line.Add(geo.Point{X: direction.X*direction.X - direction.Y*direction.Y, Y: 2 * direction.X * direction.Y}.Scale(weight))
	s.total += weight
}

// want is 0 if sites farther off would add nothing, and rises to 1 as they are needed.
func (s *surround) want() float64 {
	const even, lopsided = 0.3, 0.5
	return min(max((max(s.side.Norm(), s.line.Norm())/s.total-even)/(lopsided-even), 0), 1)
}
