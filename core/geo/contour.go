package geo

// Contours returns the lines along which a raster, taken as linear between cell centres, has some
// level. Higher ground is on a line's left. A line that closes ends on its first point; any other
// ends at the outer centres, or where the data do.
func (r *Raster) Contours(level float64) (lines [][]Point) {
	// A link joins two neighbouring centres: 2·cell runs east from a cell, and 2·cell+1 north.
	// Marching squares gives each link that a line crosses the next one that it crosses.
	cols := r.Grid.Cols
	next, entered := make([]int32, 2*len(r.Values)), make([]bool, 2*len(r.Values))
	var crossed []int
	for row := range r.Grid.Rows - 1 {
		for cell := row * cols; cell < (row+1)*cols-1; cell++ {
			corners := [4]float64{r.Values[cell], r.Values[cell+1], r.Values[cell+cols+1], r.Values[cell+cols]}
			high := [4]bool{corners[0] >= level, corners[1] >= level, corners[2] >= level, corners[3] >= level}
			if high == [4]bool{} || high == [4]bool{true, true, true, true} || r.lacksAny(corners) {
				continue
			}
			sides, turn := [4]int{2 * cell, 2*cell + 3, 2 * (cell + cols), 2*cell + 1}, 3
			if corners[0]+corners[1]+corners[2]+corners[3] >= 4*level {
				turn = 1 // at a saddle, the high corners join
			}
			for in := range 4 {
				if high[in] && !high[(in+1)%4] {
					out := in
					for high[out] || !high[(out+1)%4] {
						out = (out + turn) % 4
					}
					next[sides[in]], entered[sides[out]], crossed = int32(sides[out]+1), true, append(crossed, sides[in])
				}
			}
		}
	}
	for _, closed := range []bool{false, true} {
		for _, link := range crossed {
			if next[link] == 0 || entered[link] != closed {
				continue
			}
			var line []Point
			for link >= 0 {
				line = append(line, r.crossing(link, level))
				link, next[link] = int(next[link])-1, 0
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *Raster) lacksAny(values [4]float64) bool {
	return r.NoData != nil && (values[0] == *r.NoData || values[1] == *r.NoData || values[2] == *r.NoData || values[3] == *r.NoData)
}

func (r *Raster) crossing(link int, level float64) Point {
	from, to := link/2, link/2+1
	if link%2 == 1 {
		to = from + r.Grid.Cols
	}
	return r.Grid.Centre(from).Towards(r.Grid.Centre(to), (level-r.Values[from])/(r.Values[to]-r.Values[from]))
}
