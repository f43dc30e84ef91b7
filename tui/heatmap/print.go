package heatmap

import "fieldfuse/core/geo"

// Print returns a raster within some characters, and then a line with its legend and ruler.
func Print(raster *geo.Raster, scale Scale, unit string, cols, rows int, look Look) []string {
	bounds := raster.Grid.Bounds()
	grid, shade := Fit(bounds, cols, rows), scale.Shader(look)
	lines := New(grid, look, func(pixel int) Pixel {
		if value, ok := raster.At(grid.Centre(pixel)); ok && bounds.Pad(grid.Cell.X/2).Contains(grid.Centre(pixel)) {
			return shade(value)
		}
		return Pixel{}
	}).Lines()
	if unit != "" {
		unit = " " + unit
	}
	return append(lines, scale.Label(scale.Low)+" "+scale.Bar(cols/4, look)+" "+scale.Label(scale.High)+unit+"   "+Ruler(grid, cols/5, look.ASCII()))
}
