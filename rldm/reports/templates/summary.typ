#import "common.typ": *
#let report = data.report
#show: sheet.with(report.title)
#set page(footer: context text(size: 8.5pt, fill: soft, h(1fr) + counter(page).display()))
#set text(size: 10pt)
#set list(spacing: 0.8em)

#let track(ends) = {
  let (value, low, high) = ends
  box(width: 100%, height: 10pt, fill: rgb("#eef1f4"), {
    place(dx: 50%, line(angle: 90deg, length: 10pt, stroke: 0.4pt + rule))
    place(dx: low * 100%, dy: 2pt, rect(width: (high - low) * 100%, height: 6pt, fill: rgb("#8fd0da")))
    place(dx: value * 100% - 3.5pt, dy: 1.5pt, circle(radius: 3.5pt, fill: accent))
  })
}
// A long name is cut, so that the summary keeps to its two pages.
#let short(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { words }
}

#masthead(report.title, short(report.subtitle, 110))
#list(..report.headlines)
#text(size: 9pt, fill: soft, report.meaning)

#for (number, chart) in report.charts.enumerate() {
  heading(level: 2, chart.title)
  set text(size: 9pt)
  let scale = text(size: 8pt, fill: soft, [0%] + h(1fr) + [50%] + h(1fr) + [100%])
  grid(
    columns: (68mm, 1fr, 32mm), column-gutter: 8pt, row-gutter: 7pt, align: horizon,
    [], scale, [],
    ..chart.bars.map(bar => (
      short(bar.name, 36) + if number > 0 { text(fill: soft, " (" + bar.learners + ")") },
      track(bar.ends),
      bar.share,
    )).flatten(),
  )
  text(size: 8.5pt, fill: soft, chart.note)
}

#for (title, lines) in report.lists {
  heading(level: 2, title)
  list(..lines.map(line => short(line, 300)))
}
