package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/mavlink"
)

// RouteFile is one robot's route, written for QGroundControl.
type RouteFile struct {
	Robot       string `json:"robot"`
	Path        string `json:"path"`
	Items       int    `json:"items"`
	FencePoints int    `json:"fence_points"`
}

func (f RouteFile) String() string {
	text := fmt.Sprintf("%s, with %s and a fence of %s", f.Path, counted(f.Items, "item"), counted(f.FencePoints, "point"))
	if f.FencePoints > autopilot.MaxFencePoints {
		text += ", which may be more than its autopilot holds"
	}
	return text
}

// CheckRoutes says why a profile's routes cannot be written to a target.
func CheckRoutes(target string, profile *profiles.Profile) error {
	switch {
	case target == "":
		return errors.New("name a folder, or a file that ends in .plan")
	case !plan.FollowsTours(profile.Plan.Planner):
		return profiles.Refuse(target, `cannot be written: %s chooses one goal at a time, so it has no routes; set plan.planner = "tour"`, profile.Plan.Planner)
	case !profiles.OnEarth(profile.Frame):
		return profiles.Refuse(target, "needs longitudes and latitudes, and the area is in metres and placed nowhere on Earth; give area.origin = [lon, lat]")
	}
	for _, robot := range profile.Robots {
		if robot.HomeAtLaunch {
			return profiles.Refuse(target, "cannot be written: robot %q has no home for its route to end at; give it one", robot.Name)
		}
	}
	return nil
}

// Routes writes a .plan for each robot that has a tour: into a folder, or to a file ending in .plan,
// which in a team gets each robot's name added. It replaces only plans that it wrote.
func Routes(target string, s *mission.State) (written []RouteFile, err error) {
	if err := CheckRoutes(target, s.Profile); err != nil {
		return nil, err
	}
	if s.Phase != mission.Setup || !s.Planned() {
		return nil, errors.New("routes are written before the start, once they have been planned")
	}
	var files drafts
	for robot := range s.Robots {
		itinerary := s.Itinerary(robot)
		if len(itinerary.Stops) == 0 {
			continue
		}
		path, flight := routePath(target, s, robot), qgcPlanOf(s, robot, itinerary)
		if err := checkOurs(path); err != nil {
			return nil, files.finish(err)
		}
		file, err := files.create(path)
		if err == nil {
			err = WriteJSON(file, flight)
		}
		if err != nil {
			return nil, files.finish(err)
		}
		route := RouteFile{Robot: s.Robots[robot].Name, Path: path, Items: len(flight.Mission.Items)}
		for _, fence := range flight.GeoFence.Polygons {
			route.FencePoints += len(fence.Polygon)
		}
		written = append(written, route)
	}
	if written == nil {
		return nil, profiles.Refuse(target, "cannot be written: no robot has a route; raise the budgets")
	}
	return written, files.finish(nil)
}

func routePath(target string, s *mission.State, robot int) string {
	const ending = ".plan"
	switch name := s.Robots[robot].Name; {
	case !strings.EqualFold(filepath.Ext(target), ending):
		return filepath.Join(target, name+ending)
	case len(s.Robots) > 1:
		return target[:len(target)-len(ending)] + "-" + name + ending
	}
	return target
}

// author is replaced by QGroundControl's own name when a plan is edited and saved there.
const author = "fieldfuse"

func checkOurs(path string) error {
	var there struct{ GroundStation string }
	switch text, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return profiles.Refuse(path, "cannot be written (%v); name another folder or file", errors.Unwrap(err))
	case json.Unmarshal(text, &there) != nil || there.GroundStation != author:
		return profiles.Refuse(path, "was not written by fieldfuse, and would be lost; name another folder or file")
	}
	return nil
}

// These follow "Plan File Format" in QGroundControl's developer guide. Points are latitude first.
type (
	qgcPlan struct {
		FileType      string     `json:"fileType"`
		Version       int        `json:"version"`
		GroundStation string     `json:"groundStation"`
		Mission       qgcMission `json:"mission"`
		GeoFence      struct {
			Version  int          `json:"version"`
			Circles  [0]int       `json:"circles"`
			Polygons []qgcPolygon `json:"polygons"`
		} `json:"geoFence"`
		RallyPoints struct {
			Version int    `json:"version"`
			Points  [0]int `json:"points"`
		} `json:"rallyPoints"`
	}
	qgcMission struct {
		Version      int        `json:"version"`
		FirmwareType int        `json:"firmwareType"`
		VehicleType  int        `json:"vehicleType"`
		AltitudeMode int        `json:"globalPlanAltitudeMode"`
		CruiseMps    float64    `json:"cruiseSpeed"`
		HoverMps     float64    `json:"hoverSpeed"`
		Home         [3]float64 `json:"plannedHomePosition"`
		Items        []qgcItem  `json:"items"`
	}
	qgcItem struct {
		Type         string          `json:"type"`
		Number       int             `json:"doJumpId"`
		Command      mavlink.Command `json:"command"`
		Frame        int             `json:"frame"`
		Params       [7]any          `json:"params"`
		AutoContinue bool            `json:"autoContinue"`
		*qgcAltitude
	}
	qgcAltitude struct {
		Metres       float64  `json:"Altitude"`
		Mode         int      `json:"AltitudeMode"`
		AboveTerrain *float64 `json:"AMSLAltAboveTerrain"`
	}
	qgcPolygon struct {
		Version   int          `json:"version"`
		Inclusion bool         `json:"inclusion"`
		Polygon   [][2]float64 `json:"polygon"`
	}
)

const (
	cmdWaypoint, cmdLand           mavlink.Command = 16, 21
	frameMission, frameAboveHome                   = 2, 3
	altitudeAboveHome, groundSpeed                 = 1, 1
)

var vehicleTypes = map[profiles.Kind]int{profiles.Rover: mavlink.TypeRover, profiles.Boat: mavlink.TypeBoat, profiles.Copter: mavlink.TypeQuadrotor}

func qgcPlanOf(s *mission.State, robot int, itinerary mission.Itinerary) qgcPlan {
	r, frame := &s.Robots[robot], s.Profile.Frame
	flight := qgcPlan{FileType: "Plan", Version: 1, GroundStation: author, Mission: qgcMissionOf(frame, r.Robot, itinerary)}
	flight.GeoFence.Version, flight.RallyPoints.Version = 2, 2
	base, _ := s.Base(robot) // it has an itinerary
	edge, holes := fenceOf(s, robot, base)
	slices.Reverse(edge) // every polygon runs clockwise
	for i, ring := range append([]geo.Ring{edge}, holes...) {
		fence := qgcPolygon{Version: 1, Inclusion: i == 0}
		for _, corner := range ring {
			fence.Polygon = append(fence.Polygon, latLon(frame, corner))
		}
		flight.GeoFence.Polygons = append(flight.GeoFence.Polygons, fence)
	}
	return flight
}

func qgcMissionOf(frame geo.Frame, r profiles.Robot, itinerary mission.Itinerary) qgcMission {
	home := latLon(frame, r.Home)
	m := qgcMission{
		Version: 2, FirmwareType: mavlink.AutopilotArduPilot, VehicleType: vehicleTypes[r.Kind], AltitudeMode: altitudeAboveHome,
		CruiseMps: r.SpeedMps, HoverMps: r.SpeedMps, Home: [3]float64{home[0], home[1]},
	}
	if r.Firmware == "px4" {
		m.FirmwareType = mavlink.AutopilotPX4
	}
	add := func(command mavlink.Command, frame int, params [7]any, altitude *qgcAltitude) {
		m.Items = append(m.Items, qgcItem{"SimpleItem", len(m.Items) + 1, command, frame, params, true, altitude})
	}
	goTo := func(command mavlink.Command, at geo.Point, holdS, altitudeM float64) {
		place := latLon(frame, at)
		add(command, frameAboveHome, [7]any{holdS, 0, 0, nil, place[0], place[1], altitudeM}, &qgcAltitude{Metres: altitudeM, Mode: altitudeAboveHome})
	}
	if r.Kind == profiles.Copter {
		goTo(mavlink.CmdTakeoff, r.Home, 0, r.AltitudeM)
	}
	add(mavlink.CmdChangeSpeed, frameMission, [7]any{groundSpeed, r.SpeedMps, -1, 0, 0, 0, 0}, nil)
	for i := 1; i < len(itinerary.Path); i++ {
		var holdS float64
		if _, isStop := slices.BinarySearch(itinerary.Stops, i); isStop && r.SampleEveryM == 0 {
			holdS = r.DwellS + r.Calibration.DelayS
		}
		goTo(cmdWaypoint, itinerary.Path[i], holdS, r.AltitudeM)
	}
	if r.Kind == profiles.Copter {
		goTo(cmdLand, r.Home, 0, 0)
	}
	return m
}

// latLon rounds to about a millimetre.
func latLon(frame geo.Frame, p geo.Point) [2]float64 {
	place := frame.Unproject(p)
	return [2]float64{math.Round(place.Lat*1e8) / 1e8, math.Round(place.Lon*1e8) / 1e8}
}
