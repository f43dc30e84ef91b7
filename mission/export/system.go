package export

import (
	"fmt"
	"io"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// A map is in one of three coordinate systems: WGS 84 degrees; the frame's own projection, for
// metres with an origin; or a plane that is nowhere on Earth. In each, its coordinates are the
// user's own, and its grid stays an upright one.

const (
	planeName = "Local metres"
	planeWKT  = `LOCAL_CS["` + planeName + `",UNIT["Meter",1.0]]`
	angleWKT  = `PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]`
)

// prj writes the coordinate system in ESRI's well-known text.
func (r *Result) prj(w io.Writer) (err error) {
	switch f := r.Frame; {
	case f.Degrees:
		_, err = io.WriteString(w, `GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],`+angleWKT+"]")
	case profiles.OnEarth(f):
		// ESRI's projection has no latitude of origin, so that goes into the false northing.
		_, err = fmt.Fprintf(w, `PROJCS["Local_metres",GEOGCS["GCS_Sphere",DATUM["D_Sphere",SPHEROID["Sphere",%d.0,0.0]],%s],PROJECTION["Equidistant_Cylindrical"],`+
			`PARAMETER["False_Easting",%.6f],PARAMETER["False_Northing",%.6f],PARAMETER["Central_Meridian",%.12f],PARAMETER["Standard_Parallel_1",%.12f],UNIT["Meter",1.0]]`,
			geo.EarthRadiusM, angleWKT, f.OriginAt.X, equatorY(f), f.Origin.Lon, f.Origin.Lat)
	default:
		_, err = io.WriteString(w, planeWKT)
	}
	return err
}

func equatorY(frame geo.Frame) float64 { return frame.Project(geo.LonLat{Lon: frame.Origin.Lon}).Y }

// systemText names the coordinate system for people.
func systemText(frame geo.Frame) string {
	switch {
	case frame.Degrees:
		return "WGS 84 longitude and latitude (EPSG:4326)"
	case profiles.OnEarth(frame):
		return fmt.Sprintf("Metres east and north of longitude %s, latitude %s", label(frame.Origin.Lon), label(frame.Origin.Lat))
	}
	return "Metres east and north, in a local plane"
}
