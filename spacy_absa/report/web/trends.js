// The stars, the complaints and the number of reviews over time.
import { hasTrend, periods, ratingChart, shareChart, volumeChart } from "./chart.js";
import { changeOf, searched } from "./counts.js";
import { data, EVERYTHING, leads } from "./data.js";
import { $, fill, make } from "./dom.js";
import { fromTo, trendBadge } from "./news.js";
import { wording } from "./wording.js";

function trendCard(heading, chart, label, measure) {
  const change = changeOf(EVERYTHING, label, measure);
  const steady = periods().tested ? "No clear change." : "Too little history to tell.";
  return make(
    "div.card.change",
    make("h3", heading, change !== undefined && !change.caveat && [" ", trendBadge(change)]),
    change ? fromTo(change) : !searched() && make("p.quiet", steady),
    chart,
  );
}

export function drawTrends() {
  if (!hasTrend()) return fill($("#trends"));
  const rated = data.ratingTop !== null;
  const share = (verdict) => {
    const chart = shareChart({ reviews: EVERYTHING, verdict }, 1);
    return trendCard(`Reviews that ${wording(verdict).have}`, chart, verdict, "share");
  };
  fill(
    $("#trends"),
    make("h2", `By ${periods().unit}`),
    make(
      "div.cards",
      rated && trendCard("Average rating", ratingChart(), null, "rating"),
      leads.slice(0, rated ? 1 : 2).map(share),
      trendCard("Number of reviews", volumeChart(), null, "volume"),
    ),
  );
}
