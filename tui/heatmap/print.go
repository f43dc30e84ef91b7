package heatmap

import "fieldfuse/core/geo"

// Print returns a raster within some characters, and then a line with its legend and ruler.
func Print(raster *geo.Raster, scale Scale, unit string, cols, rows int, ascii bool) []string {
	bounds := raster.Grid.Bounds()
	grid := Fit(bounds, cols, rows)
	lines := New(grid, ascii, func(pixel int) Pixel {
		if value, ok := raster.At(grid.Centre(pixel)); ok && bounds.Pad(grid.Cell.X/2).Contains(grid.Centre(pixel)) {
			return scale.Pixel(value)
		}
		return Pixel{}
	}).Lines()
	if unit != "" {
		unit = " " + unit
	}
	return append(lines, scale.Label(scale.Low)+" "+scale.Bar(cols/4, ascii)+" "+scale.Label(scale.High)+unit+"   "+Ruler(grid, cols/5, ascii))
}
