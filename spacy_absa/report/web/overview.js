// The top of the page: the totals, one sentence, and the top complaints and praise.
import { figure, rowLink } from "./controls.js";
import { ranked, select, selectStatements, tally, wilson } from "./counts.js";
import { ALL, data, EVERYTHING, leads, mainKind, mainRows, reviews, sum } from "./data.js";
import { $, fill, make, width } from "./dom.js";
import { phraseUses, tellingPhrases } from "./phrases.js";
import { bestQuotes } from "./quotes.js";
import { state } from "./state.js";
import { counted, dayName, interval, number, percent, subject, tone, wording } from "./wording.js";

const TOP = 5;
// Fewer reviews than this are too few to rank by. Among more, one review's word is not usual.
const FEW_REVIEWS = 30;

export function drawTotals() {
  const chosen = select({});
  const days = chosen.map((review) => reviews.day[review]).filter((day) => day !== null);
  const stars = chosen.map((review) => reviews.rating?.[review] ?? null).filter((n) => n !== null);
  const ends = days.length ? [Math.min, Math.max].map((f) => days.reduce((a, b) => f(a, b))) : [];
  const average = (sum(stars) / stars.length).toFixed(1);
  fill(
    $("#totals"),
    figure({}, counted(chosen.length, "review")),
    state.group !== ALL && ` of ${data.groups[state.group]}`,
    days.length > 0 && ` · ${[...new Set(ends)].map(dayName).join(" to ")}`,
    stars.length > 0 && [" · ", figure({ rated: true }, `rated ${average} of ${data.ratingTop}`)],
  );
}

function headline(label, top, total) {
  const count = tally(EVERYTHING).counts[label];
  const first = top.find(({ row }) => row !== data.general);
  return count > 0 && [
    figure({ verdict: label }, make(`b.ink.${tone(label)}`, percent(count, total))),
    ` of reviews ${wording(label).have}`,
    first ? [", led by ", make("b", rowLink(first.row, subject(first.row))), ". "] : ". ",
  ];
}

function shareBar(count, total) {
  const [low, high] = wilson(count, total);
  return make(
    "div.track",
    make("div.fill", { style: { width: width(count / total) } }),
    make("div.whisker", { style: { left: width(low), width: width(high - low) } }),
  );
}

function leadItem({ row, counts, total }, verdict, uses) {
  const count = counts[verdict], fields = { reviews: row, verdict };
  const usual = tellingPhrases(selectStatements(fields), uses, count < FEW_REVIEWS ? 1 : 2);
  return make(
    "li",
    make(
      "div.what",
      make("span.name", rowLink(row)),
      make("span.quiet", usual.slice(0, 3).map((phrase) => phrase.name).join(", ")),
    ),
    make(
      "span.count",
      figure(fields, make("b", number(count))),
      " of ",
      figure({ reviews: row }, counted(total, "review")),
    ),
    shareBar(count, total),
    make(
      "span.share",
      figure(fields, make("b", percent(count, total))),
      ` (${interval(count, total)})`,
    ),
  );
}

function leadCard([verdict, heading], all, uses) {
  const top = all.filter(({ row }) => row !== data.general).slice(0, TOP);
  const general = all.find(({ row }) => row === data.general);
  const none = all.length ? "None that is specific." : `None under any ${mainKind}.`;
  return make(
    `div.card.lead.${tone(verdict)}`,
    make("h2.ink", heading),
    top.length
      ? make("ol", top.map((each) => leadItem(each, verdict, uses)))
      : make("p.quiet", none),
    general !== undefined && make(
      "p.quiet.small.general",
      "Also ",
      figure({ reviews: general.row, verdict }, counted(general.counts[verdict], "review")),
      " on the whole, under ",
      rowLink(general.row),
      ".",
    ),
    top.length > 0 && bestQuotes({ reviews: top[0].row, verdict }, 1),
  );
}

export function drawOverview() {
  const total = select({}).length, tops = leads.map((label) => ranked(mainRows, label));
  const sentences = leads.map((label, i) => headline(label, tops[i], total)).filter(Boolean);
  const uses = phraseUses();
  const nothing = state.confidence ? "No verdict is this confident." : "No opinions were found.";
  fill(
    $("#overview"),
    make("p.headline", sentences.length ? sentences : nothing),
    total < FEW_REVIEWS &&
      make(
        "p.warning",
        `With only ${counted(total, "review")}, the order below is largely chance.`,
      ),
    make("div.pair", data.leads.map((lead, i) => leadCard(lead, tops[i], uses))),
    make(
      "p.quiet.small",
      `Bars show the share with that verdict, of the reviews that mention the ${mainKind}. `,
      "The order weighs both the count and the share. ",
      make("span.on-screen", "Choose any underlined figure to read its reviews."),
    ),
  );
}
