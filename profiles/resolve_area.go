package profiles

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"fieldfuse/core/geo"
)

// nominalOrigin places a plane in metres on Earth when the profile does not, because MAVLink speaks
// only degrees. It is in the open Atlantic, so no real robot is ever taken to be in such an area,
// and away from 0, 0, which autopilots send before they have a fix.
var nominalOrigin = geo.LonLat{Lon: -25, Lat: 5}

// areaFiles holds what the area is made from, in the profile's own coordinates.
type areaFiles struct {
	outlines [][]geo.Polygon
	keepOut  []geo.Polygon
	stations []geo.Point
	truth    *Truth
}

func (r *resolver) area(p *Profile, doc document) {
	section := doc.Area
	coordinates := strings.Replace(strings.ToLower(section.Coordinates), "meters", "metres", 1)
	degrees := choose(r, "area.coordinates", coordinates, "degrees", "metres") == "degrees"
	files := r.readAreaFiles(doc, degrees)
	if r.problem != nil {
		return
	}
	p.Frame = r.frame(section, degrees, files)
	area := Area{MarginM: r.number("area.margin_m", section.MarginM, defaultMarginM(p), notNegative)}
	for _, outline := range files.outlines {
		area.Outlines = append(area.Outlines, r.project("area", p.Frame, outline))
	}
	area.Zones = r.zones(section.Zones, p)
	for i, fence := range projectPolygons(p.Frame, files.keepOut) {
		area.Zones = append(area.Zones, Zone{Name: fmt.Sprintf("exclusion fence %d", i+1), Polygons: []geo.Polygon{fence}, Blocks: Kinds})
	}
	r.countVertices(area)
	if r.problem != nil {
		return
	}
	region := NewGround(p.Frame, area).Region()
	if area.Bounds = r.boundsOf(region, area); r.problem != nil {
		return
	}
	if files.stations != nil {
		r.stations(&area, p.Frame.AllFromUser(files.stations), region)
	}
	if r.problem != nil {
		return
	}
	area.CellM = r.number("area.cell_m", section.CellM, DefaultCellM(area.Bounds), positive)
	area.SeparationM = r.number("area.separation_m", section.SeparationM, min(defaultMarginM(p), area.Bounds.SizeM()/10), notNegative)
	p.Area, p.Ground = area, NewGround(p.Frame, area)
	r.checkMap(p)
	r.checkZonesAreNear(area)
	if files.truth != nil && r.problem == nil {
		p.Field.Truth = r.projectTruth(*files.truth, p)
	}
}

func (r *resolver) boundsOf(region geo.Region, area Area) geo.Bounds {
	// Parts that adjoin meet here and there. Far more meetings than that are a scribble.
	const maxMeetings = 5000
	walls := region.Walls()
	if len(walls) > len(slices.Concat(slices.Concat(area.Outlines...)...))+maxMeetings {
		r.refuse("area", "has an outline that crosses itself in over %d places, which is the limit; smooth or simplify it", maxMeetings)
	} else if len(area.Outlines) > 0 && len(walls) == 0 {
		r.refuse("area", "encloses no ground; a file and a polygon must overlap")
	}
	return geo.BoundsOf(slices.Concat(walls...)...)
}

func defaultMarginM(p *Profile) float64 {
	if p.precise() {
		return 0
	}
	return 5
}

func (r *resolver) readAreaFiles(doc document, degrees bool) (files areaFiles) {
	section := doc.Area
	if section.File != "" {
		outline, err := ReadOutline(section.File, degrees)
		if err == nil && outline.Polygons == nil && section.Polygon == nil && section.Stations == "" {
			err = Refuse(section.File, "%v", errOnlyExclusions)
		}
		r.checkFile("area.file", err)
		files.outlines, files.keepOut = outline.inclusions(), outline.KeepOut
	}
	if section.Polygon != nil {
		files.outlines = append(files.outlines, r.polygon("area.polygon", section.Polygon, degrees))
	}
	if section.Stations != "" {
		files.stations = r.table("area.stations", section.Stations, degrees, false).Places
	}
	if doc.Field.Truth != "" {
		files.truth = r.truthFile(doc.Field.Truth, degrees)
	}
	switch truth := files.truth; {
	case r.problem != nil || files.stations != nil:
	case truth != nil && truth.Raster == nil && section.CellM == nil:
		files.stations = truth.Stations // the field is known nowhere else
	case len(files.outlines) > 0:
	case truth == nil:
		r.refuse("area", "is missing; give area.file, area.polygon or area.stations, or a field.truth whose extent is the area")
	case truth.Raster != nil:
		files.outlines = [][]geo.Polygon{{{truth.Raster.Grid.Bounds().Ring()}}}
	default:
		files.outlines = [][]geo.Polygon{{{geo.BoundsOf(truth.Stations...).Ring()}}}
	}
	return files
}

// checkFile blames both the key and the file that it names.
func (r *resolver) checkFile(key string, err error) { r.check(key+":", err) }

func (r *resolver) checkFilePoints(key, path string, degrees bool, points []geo.Point) {
	if err := checkPoints(degrees, points...); err != nil {
		r.checkFile(key, Refuse(path, "%v", err))
	}
}

// zoneFile takes a plan's exclusion fences if it has any, and else whatever the file draws.
func (r *resolver) zoneFile(path string, degrees bool) []geo.Polygon {
	outline, err := ReadOutline(path, degrees)
	if r.checkFile("file", err); outline.KeepOut != nil {
		return outline.KeepOut
	}
	return outline.Polygons
}

func (r *resolver) table(key, path string, degrees, withValues bool) Table {
	table, err := ReadTable(path, Columns{Degrees: &degrees, PlacesOnly: !withValues, Strict: true})
	r.checkFile(key, err)
	return table
}

func (r *resolver) truthFile(path string, degrees bool) *Truth {
	const key = "field.truth"
	if !isGrid(path) {
		table := r.table(key, path, degrees, true)
		return &Truth{Stations: table.Places, Values: table.Values}
	}
	raster, err := ReadGrid(path)
	r.checkFile(key, err)
	r.checkFilePoints(key, path, degrees, raster.Grid.Bounds().Ring())
	return &Truth{Raster: &raster}
}

func (r *resolver) polygon(key string, points [][]float64, degrees bool) []geo.Polygon {
	ring := make(geo.Ring, len(points))
	for i, point := range points {
		ring[i] = r.point(key, point, degrees)
	}
	if r.problem != nil {
		return nil
	}
	// Scaled up, so that the crossing test's tolerances suit degrees too.
	scaled := make(geo.Ring, len(ring))
	for i, p := range ring {
		scaled[i] = p.Sub(ring[0]).Scale(1e5)
	}
	if at, crosses := scaled.SelfCrossing(); crosses {
		at = ring[0].Add(at.Scale(1e-5))
		r.refuse(key, "crosses itself at [%.8g, %.8g]; list the corners in order round the edge", at.X, at.Y)
	} else if len(ring) < 3 || scaled.AreaM2() == 0 {
		r.refuse(key, "encloses no ground; give at least 3 corners that are not in a line")
	}
	return []geo.Polygon{{ring}}
}

func (r *resolver) project(key string, frame geo.Frame, polygons []geo.Polygon) []geo.Polygon {
	r.check(key, checkPoints(frame.Degrees, verticesOf(polygons)...))
	return projectPolygons(frame, polygons)
}

func (r *resolver) frame(section areaSection, degrees bool, files areaFiles) geo.Frame {
	switch {
	case degrees && section.Origin != nil:
		r.refuse("area.origin", `is only for coordinates = "metres"; remove one or the other`)
	case section.Origin != nil:
		origin := r.point("area.origin", section.Origin, true)
		return geo.Frame{Origin: geo.LonLat{Lon: origin.X, Lat: origin.Y}}
	}
	points := files.stations
	if points == nil {
		points = verticesOf(files.outlines[len(files.outlines)-1])
	}
	if degrees {
		return geo.FrameAround(points)
	}
	// Map coordinates run to millions of metres, so it is the area that goes to the nominal origin.
	centre := geo.BoundsOf(points...).Centre()
	frame := geo.Frame{Origin: nominalOrigin}
	if centre.Norm() > 100_000 {
		frame.OriginAt = geo.Point{X: math.Round(centre.X), Y: math.Round(centre.Y)}
	}
	return frame
}

func (r *resolver) zones(sections []zoneSection, p *Profile) []Zone {
	var zones []Zone
	for i, section := range sections {
		r.scope = fmt.Sprintf("area.zone %d: ", i+1)
		zone := Zone{Name: r.label("name", section.Name, fmt.Sprintf("zone %d", i+1)), Blocks: Kinds}
		r.scope = fmt.Sprintf("area.zone %q: ", zone.Name)
		if section.Blocks != nil {
			zone.Blocks = nil
			for _, kind := range *section.Blocks {
				zone.Blocks = append(zone.Blocks, choose(r, "blocks", cmp.Or(kind, " "), Kinds...))
			}
		}
		zone.Polygons = r.zoneShape(section, p)
		zones = append(zones, zone)
	}
	r.scope = ""
	return zones
}

func (r *resolver) zoneShape(section zoneSection, p *Profile) []geo.Polygon {
	frame := p.Frame
	switch circle, polygon, file := section.Circle != nil, section.Polygon != nil, section.File != ""; {
	case circle && !polygon && !file:
		centre := frame.FromUser(r.point("circle.centre", section.Circle.Centre, frame.Degrees))
		radiusM := r.number("circle.radius_m", cmp.Or(section.Circle.RadiusM, new(0.0)), 0, positive)
		return []geo.Polygon{p.Circle(centre, radiusM)}
	case polygon && !circle && !file:
		return r.project("polygon", frame, r.polygon("polygon", section.Polygon, frame.Degrees))
	case file && !circle && !polygon:
		return r.project("file", frame, r.zoneFile(section.File, frame.Degrees))
	}
	r.refuse("shape", "must be exactly one of circle, polygon or file")
	return nil
}

func (r *resolver) countVertices(area Area) {
	polygons := slices.Concat(area.Outlines...)
	for _, zone := range area.Zones {
		polygons = append(polygons, zone.Polygons...)
	}
	for _, focus := range area.Foci {
		polygons = append(polygons, focus.Polygons...)
	}
	if len(verticesOf(polygons)) > MaxVertices {
		r.check("area", errTooManyVertices)
	}
	// Long edges that run to and fro cost far more than their number. A lake's shore is about 20 times its size.
	const maxLengthInSizes = 1000
	var lengthM float64
	for _, ring := range slices.Concat(polygons...) {
		lengthM += ring.LengthM()
	}
	if lengthM > maxLengthInSizes*geo.BoundsOf(verticesOf(polygons)...).SizeM() && lengthM > 0 {
		r.refuse("area", "has edges over %d times as long as it is wide, which is the limit; simplify the outline", maxLengthInSizes)
	}
}

// checkZonesAreNear catches swapped coordinates, which would leave the real hazard unguarded.
func (r *resolver) checkZonesAreNear(area Area) {
	around := area.Bounds.Pad(max(10*area.Bounds.SizeM(), 10_000))
	for _, zone := range area.Zones {
		if geo.BoundsOf(verticesOf(zone.Polygons)...).Overlap(around).Empty() {
			r.refuse("area.zone", "%q is far from the area; check that its points are [x, y], longitude first", zone.Name)
		}
	}
}

// stations keeps each place once, and only those in the area.
func (r *resolver) stations(area *Area, places []geo.Point, region geo.Region) {
	seen := map[geo.Point]bool{}
	for _, p := range places {
		if !seen[p] && region.Contains(p) {
			area.Stations, seen[p] = append(area.Stations, p), true
		}
	}
	switch count := len(area.Stations); {
	case count == 0:
		r.refuse("area.stations", "has no station inside the area; check that points are [x, y], longitude first")
	case count > MaxCells:
		r.refuse("area.stations", "has %d stations, and the limit is 4 million map cells; remove some", count)
	}
	if area.Bounds = geo.BoundsOf(area.Stations...); area.Bounds.SizeM() < 1 {
		area.Bounds = area.Bounds.Pad(1)
	}
}

func (r *resolver) checkMap(p *Profile) {
	if r.problem != nil || len(p.Area.Stations) > 0 {
		return
	}
	if r.check("area.cell_m", CheckCells(p.Area.Bounds, p.Area.CellM)); r.problem != nil {
		return
	}
	grid := geo.GridOver(p.Area.Bounds, p.Area.CellM)
	for cell := range grid.Len() {
		if p.Ground.Contains(grid.Centre(cell)) {
			return
		}
	}
	r.refuse("area.cell_m", "of %g m puts no cell centre in the area; make it smaller", p.Area.CellM)
}

func (r *resolver) projectTruth(truth Truth, p *Profile) *Truth {
	bounds := p.Area.Bounds
	if truth.Raster == nil {
		truth.Stations = p.Frame.AllFromUser(truth.Stations)
		if geo.BoundsOf(truth.Stations...).Overlap(bounds.Pad(bounds.SizeM())).Empty() {
			r.refuse("field.truth", "has no station near the area; check that both are in the same coordinates")
		}
		return &truth
	}
	raster := *truth.Raster
	corner := p.Frame.FromUser(raster.Grid.Origin)
	raster.Grid.Origin, raster.Grid.Cell = corner, p.Frame.FromUser(raster.Grid.Origin.Add(raster.Grid.Cell)).Sub(corner)
	covered := raster.Grid.Bounds().Pad(max(raster.Grid.Cell.X, raster.Grid.Cell.Y))
	if !covered.Contains(bounds.Min) || !covered.Contains(bounds.Max) {
		low, high := p.Frame.ToUser(raster.Grid.Bounds().Min), p.Frame.ToUser(raster.Grid.Bounds().Max)
		r.refuse("field.truth", "covers only [%.8g, %.8g] to [%.8g, %.8g], not the whole area; use a larger grid or a smaller area", low.X, low.Y, high.X, high.Y)
	}
	cropped := crop(raster, bounds)
	if !slices.ContainsFunc(cropped.Values, func(value float64) bool { return value != *cropped.NoData }) {
		r.refuse("field.truth", "has no data in the area; check its NODATA_value")
	}
	return &Truth{Raster: cropped}
}
