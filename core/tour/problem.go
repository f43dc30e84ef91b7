// Package tour plans every robot's whole remaining route home at once. Like any planner it sees
// samples and costs, never the truth, and only proposes.
package tour

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Problem is what a plan is made from.
type Problem struct {
	// Sites are where samples may be taken, and where the map's error is counted.
	Sites *Sites
	// Worth says how much the variance at each site counts. Closed marks those not to sample.
	Worth  []float64
	Closed []bool
	Hyper  gp.Hyper
	// Known holds the samples that have been taken, or that somebody else will take.
	Known  []gp.Sample
	Robots []Robot
	Seed   uint64
}

// Robot is one that has work left in it.
type Robot struct {
	// Start is where it will next be free.
	Start, Home geo.Point
	Roads       *Roads
	// Out holds the way from Start to each site, Back that from each site to Home, and Direct that from Start to Home.
	Out, Back []Way
	Direct    Way
	// PerMS, PerLegS and PerStopS are the seconds that a metre, a waypoint and a sample take.
	PerMS, PerLegS, PerStopS float64
	// LeftS, LeftM and LeftSamples are what it may spend, or +Inf.
	LeftS, LeftM, LeftSamples float64
	// EveryM is 0 for a robot that stops to sample.
	EveryM float64
	// Doubt is that of its samples, as in gp.Sample.
	Doubt float64
	// Liking scales what each site is worth when this robot takes it. nil is 1 everywhere.
	Liking []float64
	// Tour is its present plan, which a new one starts from.
	Tour []geo.Point
}

// Way is the size of a route. Its length is +Inf if there is none.
type Way struct {
	LengthM float32
	Legs    int32
}

// NoWay stands for a route that does not exist.
var NoWay = Way{LengthM: float32(math.Inf(1))}

// WayOf returns the size of a trip.
func WayOf(trip geo.Trip) Way { return Way{float32(trip.LengthM), int32(trip.Legs)} }

// Exists reports whether there is such a route.
func (w Way) Exists() bool { return w.LengthM < NoWay.LengthM }

// Use is what a tour takes.
type Use struct {
	LengthM, Legs, Stops float64
}

// Along returns the use with one more way.
func (u Use) Along(way Way) Use {
	return Use{u.LengthM + float64(way.LengthM), u.Legs + float64(way.Legs), u.Stops}
}

// Seconds returns how long a tour takes.
func (r *Robot) Seconds(u Use) float64 {
	return u.LengthM*r.PerMS + u.Legs*r.PerLegS + u.Stops*r.PerStopS
}

// Samples returns how many a tour gives.
func (r *Robot) Samples(u Use) float64 {
	if r.EveryM > 0 {
		return u.LengthM / r.EveryM
	}
	return u.Stops
}

// Fits reports whether the robot can afford a tour.
func (r *Robot) Fits(u Use) bool {
	return r.Seconds(u) <= r.LeftS && u.LengthM <= r.LeftM && r.Samples(u) <= r.LeftSamples && !math.IsInf(u.LengthM, 1)
}

// Reaches reports whether the robot could take one site, if it took no other.
func (r *Robot) Reaches(site int) bool {
	return r.Fits(Use{Stops: 1}.Along(r.Out[site]).Along(r.Back[site]))
}
