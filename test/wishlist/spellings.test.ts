// Lines as people type them. Each is given with its echo, or with the cause for which it is skipped.
import { describe, expect, test } from "vitest";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { printWish } from "../../mcp/wishlist/print.ts";

const FILTERS = ["L", "R", "G", "B", "Ha", "OIII", "SII"];
const parse = (text: string, filters = FILTERS) => parseWishlist(text, filters, () => "2026-11-09");
const echo = (text: string, filters?: string[]) =>
  parse(text, filters)
    .wishes.map((wish) => (wish.skip ? `skip: ${wish.skipCause}` : printWish(wish).replace(/ +/g, " ")))
    .join(" | ");
const rows = (table: string) =>
  table
    .trim()
    .split("\n")
    .map((row) => row.trim().split(" => ") as [string, string]);

test.each(
  rows(`
  Heart Nebula   SHO 20h 2:1:1 600s   id=heart => Heart Nebula SII 600s 10h; Ha OIII 600s 5h each id=heart
  Heart Nebula: 20 hours of SHO, 2:1:1 => Heart Nebula SII 10h; Ha OIII 5h each
  M31 SHO 20h 40:30:30 => M31 SII 8h; Ha OIII 6h each
  M31 LRGB 12h   have L 3h   finish first => M31 L R G B 3h each (have L 3h) finish first
  M31 Ha 300s x 20 (have 10 already) => M31 Ha 300s x 20 (have Ha 300s x 10)
  M31 LRGB 12h have 4h => M31 L R G B 3h each (have L R G B 1h each)
  Soul Nebula 2x2 mosaic 15% PA 90 Ha 4h per pane => Soul Nebula 2x2 mosaic 15% PA 90 Ha 4h per pane
  Soul Nebula 2x2 mosaic, 15% overlap, Ha 300s x 24 => Soul Nebula 2x2 mosaic 15% Ha 300s x 24
  M31 2x1 mosaic L 10h => M31 2x1 mosaic L 5h per pane
  M81 & M82 L 10h from December at most 3h a night => M81 & M82 L 10h from 2026-12-01 at most 3h a night
  M81/82 => M81 & M82
  M33 L-RGB 4h => M33 L R G B 1h each
  Tonight: M33 L 2h => M33 L 2h
  M42 L 3h more => skip: frames
  NGC 6888 HOO 12h (more OIII than Ha) => skip: frames
  M33 L 2h darks 20x120s => skip: frames
  M33 L 2h HCG mode => skip: frames
  Horsehead Ha 5h within 2 hours of the meridian by 2027-02-28 => Horsehead Ha 5h by 2027-02-28 within 2h of the meridian
  M42 L 10s x 60 gain 0, Ha 300s x 20 gain 100 => M42 L 10s x 60 gain 0; Ha 300s x 20 gain 100
  M42 gain 0 L 10s x 60, gain 100 Ha 300s x 20 => M42 L 10s x 60 gain 0; Ha 300s x 20 gain 100
  M42 L 10s x 60, Ha 300s x 20 gain 100 => M42 L 10s x 60 gain 100; Ha 300s x 20 gain 100
  M42 fresh since October => M42 fresh since 2026-10-01
  C/2025 R3 L 60s x 30 => C/2025 R3 L 60s x 30
  Comet 10P/Tempel 60s x 30 => Comet 10P/Tempel 60s x 30
  NGC 7000 Ha filler => NGC 7000 Ha filler
  Bubble Nebula SHO 9h + RGB stars 30s x 20 => Bubble Nebula SII Ha OIII 3h each; R G B 30s x 20
  M45  UV/IR 60s x 40 => M45 filter="UV/IR" 60s x 40
  M31 RGB 2h ea => M31 R G B 2h each
  M31 RGB 2h for every colour => M31 R G B 2h each
  M31 Ha x20 OIII x10 @300s => M31 Ha 300s x 20; OIII 300s x 10
  M31 Ha x20 @600s OIII x10 @300s => M31 Ha 600s x 20; OIII 300s x 10
  M31 L 2h tonight only => M31 L 2h on 2026-11-09
  M31 L 2h, just for tonight => M31 L 2h on 2026-11-09
  M31 Ha 5h 2min => M31 Ha 120s 5h
  M31 RGB 3h 2 min => M31 R G B 120s 1h each
  M31 Ha 300s 1h 5min => M31 Ha 300s 1h05m
  M31 Ha 5h02m => M31 Ha 5h02m
  M31 Ha 5h (have 1h 5min) => M31 Ha 5h (have Ha 1h05m)
  M31 Ha 5h (60 frames) => M31 Ha x 60
  M31 SHO 5h (60 frames) => skip: frames
  M31 L 100 @ 120s => M31 L 120s x 100
  3C 273 RA 12h29m Dec 2 L 1h => "3C 273" RA 12h29m00s Dec +2d00m00s L 1h
  M31 PA -30 alt 35-80 => M31 PA 330 above 35° below 80°
  M31 not on weekdays => M31 on Friday or Saturday
  M31 RGB 20 min each => M31 R G B 20min each
  M31 LRGB 15 minutes each => M31 L R G B 15min each
  M31 10x30min Ha => M31 Ha 1800s x 10
  M31 L 60s 15min => M31 L 60s 15min total
  M31 two hours of Ha => M31 Ha 2h
  M31 L half an hour => M31 L 30min total
  M31 L 1:30h => M31 L 1h30m
  M31 L 1 hour 30 => M31 L 1h30m
  M31 Ha all night => M31 Ha all night
  M31 Ha 3h until dawn => M31 Ha 3h before dawn
  M31 L 120s, RGB 60s, 8h total => M31 L 120s 2h; R G B 60s 2h each
  M31 Ha 6h, OIII 4h, 300s subs => M31 Ha 300s 6h; OIII 300s 4h
  M31 Ha 6h, OIII 4h, 10h total => M31 Ha 6h; OIII 4h
  M31, M33, M45 => M31 | M33 | M45
  M31, M33 and M45 L 1h => M31 L 1h | M33 L 1h | M45 L 1h
  M31 21-23 => M31 from 21:00 to 23:00
  M31 at 10pm for 2 hours => M31 from 22:00 to 00:00
  22:00-01:00 M31 L 60s x 10 => M31 L 60s x 10 from 22:00 to 01:00
  M31 on Saturday => M31 on Saturday
  M31 Fri-Sun => M31 on Friday or Saturday or Sunday
  M31 2026-11-14 => M31 on 2026-11-14
  M31 14 Nov => M31 on 2026-11-14
  M31 Dec-Feb => M31 in December or January or February
  M31 until March => M31 until 2027-03-31
  M31 only if no moon => M31 when the moon is down
  M31 60° from the moon => M31 moon 60°
  M31 L 60s x 10 g100 -10C => M31 L 60s x 10 gain 100 cooler -10°C
  M42 Ha 5h -20°C => M42 Ha 5h cooler -20°C
  M31 >40° => M31 above 40°
  M31 alt > 45 => M31 above 45°
  M33 L 120s x 20 below 75° => M33 L 120s x 20 below 75°
  M31 never above 80° => M31 below 80°
  M31 PA 90 min alt 25 high priority => M31 PA 90 prio 1 above 25°
  Mosaic plan=m31.json => "Mosaic" plan="m31.json"
  Ghost Nebula (IC 63)  Ha 300s x 3 => Ghost Nebula (IC 63) Ha 300s x 3
  IC 63 "Ghost Nebula" Ha 3h => IC 63 (Ghost Nebula) Ha 3h
  Red Spider Nebula Ha 3h => Red Spider Nebula Ha 3h
  M31 Ha for 20 minutes => M31 Ha 20min total
  M31 Ha 4 hours of 5-minute subs => M31 Ha 300s 4h
  M31 Ha at least 4h => M31 Ha 4h
  M31 LRGB 120s x 80 total => M31 L R G B 120s x 20
  M31 2x1 mosaic Ha 4h each => M31 2x1 mosaic Ha 4h per pane
  M31 Ha 300s x 20 G100 O50 => M31 Ha 300s x 20 gain 100 offset 50
  M31 Optolong L-eXtreme 300s x 20 => M31 filter="L-eXtreme" 300s x 20
  M31 23.00-02.00 => M31 from 23:00 to 02:00
  Field B RA 1h Dec 5 L 60s x 2 => "Field B" RA 1h00m00s Dec +5d00m00s L 60s x 2
  Sat: M31 => M31 on Saturday
  M31 (Jan) => M31 in January
  M65 M66 NGC 3628 => M65 & M66 & NGC 3628
  C/2025 A6 Lemmon L 30s x 60 => C/2025 A6 Lemmon L 30s x 60
  G156 RA 05ʰ35ᵐ17ˢ Dec −05°23′28″ epoch 2000 => "G156" RA 5h35m17s Dec -5d23m28s
  `),
)("%s is understood whole", (line, expected) => {
  expect([echo(`- ${line}`), parse(`- ${line}`).notes]).toEqual([expected, []]);
});

test.each(
  rows(`
  M33 LRGB 12h, my favourite => M33 L R G B 3h each
  M45 looked great last year => M45
  M45 L 3h, looked great last year at 300s => M45 L 3h
  M45 looked great last year Ha 3h => M45 Ha 3h
  M45 2 hours so far => M45
  M45 best in December => M45
  M31 mag 3.4, 2.5 million light years away => M31
  M31 L 3h, Ha is weak here => M31 L 3h
  M31 for my 3 kids => M31
  M31 with M32 and M110 => M31
  M31 L 3h, green cast last time => M31 L 3h
  M31 can't wait => M31
  M31 L 3h, last shot 03/04/2025 => M31 L 3h
  M31 L 3h every bit helps => M31 L 3h
  M31 L 3h with the RedCat 51 => M31 L 3h
  M31 "tripod, below 70°" => M31 below 70°
  M31 L 3h no moon, Ha 3h => M31 L Ha 3h each when the moon is down
  M31 almost done => M31
  M31 flats done => M31
  M31 I have a good feeling => M31
  NGC 891 (Andromeda) L 3h => NGC 891 L 3h
  `),
)("%s has a remark, which is only noted", (line, expected) => {
  expect([echo(`- ${line}`), parse(`- ${line}`).notes.length]).toEqual([expected, 1]);
});

const SKIPPED = {
  frames:
    "Ha 300|Ha 20, OIII 10|L 2-3h|3 nights of Ha|L 10s x 1 000|Ha up to 3h|mostly Ha|SHO 2:1:1|SHO 9h 2:1|ISO 800 120s x 30|" +
    "LRGB 12h (L 6h, RGB 2h each)|have L 3h, Ha 300s x 20|mosaic L 10h|short exposures for the core|12/20 done|L 60s x 3, M33 L 60s x 5|" +
    "RGB 15 min|Ha 30 min, 10 subs|Ha or OIII 3h|L 10s, 30s, 120s x 20|SHO 4h/4h/4h|SHO 12h, double OIII|3h of NII|" +
    "3h Luminence|ditto|2x2 mosaic RGB 1h each|RGB 2h x 3|L4h R1h|Ha300sx20|SHO 12h, weighted to OIII|RGB 2h all three|SHO 20x300s / 20x300s / 30x300s|SHO 12h (S 600s)",
  position:
    "north|20' north|RA/Dec (on date): 1h35m22.0s/+30°47'54\"|centred on the dust lane|4-panel mosaic|(NE half)|mosiac|L 3h slightly north|L 3h, nudge it to the left|RA 1h Dec 40 (EOD)",
  limit:
    "avoid the moon|L 3h only in the west|L 3h at transit|moon < 30%|hits the pier above 80°|dither every 3|above 60° below 40°|at least 2h a night|L 3h before midnight, Ha 3h after midnight",
  time: "tree blocks it after 2am|fresh|by Christmas|early evening|22:00-01:00 CET|Fri 14 Nov|on 11/14|on 2026-02-30|from Decmber|this week|by end of year|one night only|L 3h, ignore old data|once M33 sets",
  status: "Ha done|L 3h, in the bag|L 10h (3h done)|finished the Horsehead so this is next",
  name: "L 3h then M33",
  done: "DONE 11/3|done 11/3/2026|done 21.3.2026|(finished last week)",
  "on hold": "(cancelled)|❌|wait for better seeing|enough data|L 3h, leave this out",
};

describe.each(Object.entries(SKIPPED))("a line is skipped for its %s", (cause, lines) => {
  test.each(lines.split("|"))("M31 %s", (words) => expect(echo(`- M31 ${words}`)).toBe(`skip: ${cause}`));
});

test.each([
  ["- ❌ M31", "skip: on hold"],
  ["- M33\n// M31", "M33 | skip: on hold"],
  ["- DONE M31", "skip: done"],
  ["- Ghost Nebula Ha 300s x 3 (IC 63)", "skip: name"],
  ["## Done ✅\n- M31", "skip: done"],
  ["## Completed 2025\n- M31", "skip: done"],
  ["# Finished last week\n- M31\n# Tonight\n- M33", "skip: done | M33"],
  ["## Friday\n- M31\n## Saturday night\n- M33\n## Others\n- M45", "M31 on Friday | M33 on Saturday | M45"],
  ["Friday:\n- M31\n\nSaturday:\n- M33", "M31 on Friday | M33 on Saturday"],
  ["# Friday\n- M31", "M31 on Friday"],
  ["**Friday**\n- M31\n\nSaturday\n- M33", "M31 on Friday | M33 on Saturday"],
  ["- Friday\n  - M31\n- Done\n  - M33\n- M45", "M31 on Friday | skip: done | M45"],
  ["**Remember the heater after midnight**\n- M31", "M31"],
  ["# Plan\n2026-11-01\n- M31", "M31"],
  ["Done in October\n- M31", "skip: done"],
  ["## SHO, 600s\n- M31 9h\n- M33 Ha 1h", "M31 SII Ha OIII 600s 3h each | M33 Ha 600s 1h"],
  ["- M31\nL 120s x 30", "M31 L 120s x 30"],
  ["- M31\n  Filter: Ha\n  Exposure: 300\n  Count: 20", "M31 Ha 300s x 20"],
  ["- M31\n  - [x] L 3h", "skip: done"],
  ["# Saturday 14 November\n- M31", "M31"],
  ["# Plan\n## Around the new moon\n- M31", "skip: limit"],
])("%j", (text, expected) => expect(echo(text)).toBe(expected));

test("a filter's exact name is not taken for a set", () => {
  expect(echo("- NGC 281 HaO3 300s x 5", ["L", "HaO3"])).toBe('NGC 281 filter="HaO3" 300s x 5');
});

describe("tables and other lists", () => {
  test.each([
    ["name,ra,dec\na,10.5,41\nb,82.5,-5", '"a" RA 0h42m00s Dec +41d00m00s | "b" RA 5h30m00s Dec -5d00m00s'],
    ["Name,Filter,Exposure,Count\nM33,Ha,600,10", "M33 Ha 600s x 10"],
    ["Name,Status\nM31,done\nM33,todo\nM45,hmm", "skip: done | M33 | skip: status"],
    ["Name,RA,Dec,Equinox\na,00:40:00,+40:59:43,B1950", "skip: position"],
    ["| Name | RA (JNow) | Dec (JNow) |\n|---|---|---|\n| a | 00:44:13 | +41:25:00 |", "skip: position"],
    ["Name,Type,Priority\nM31,Galaxy,High\nM33,Galaxy,2", "M31 prio 1 | M33 prio 2"],
    ["Name\nM31\nM33", "M31 | M33"],
    ["Name,Hours,Active\nM31,2,yes\nTotal,2,", "M31 2h"],
    [
      "Name,Deadline\nM1,28/02/2027\nM2,2/28/2027\nM3,01.02.2027\nM4,01/02/2027",
      "M1 by 2027-02-28 | M2 by 2027-02-28 | M3 by 2027-02-01 | skip: time",
    ],
    ["Name,Hours,Notes\nM31,2,added 01/02/2026\nM33,2,added 21/02/2026", "M31 2h | M33 2h"],
    ["Name,Filter,Rank\nM31,L,1", "M31 L"],
    ["## Second list (B)\n- M31 2h", "M31 2h"],
    ["Messier,Hours\n31,2", "M 31 2h"],
    ["Name,Filter,Exptime,Nexp\nM31,R,60,10", "M31 R 60s x 10"],
    ["Name;Filter;Belichtung;Anzahl\nM31;L;120;30", "skip: frames"],
    ["Name,L,R,G,B\nM31,4,1,1,1", "skip: frames"],
    ["Name,Goal,Done\nM31,10h,4h", "M31 10h (have 4h)"],
    ["Name,Panels,Hours\nM31,2x2,8\nM33,1,4\nM45,2,4", "M31 2x2 mosaic 2h per pane | M33 4h | skip: position"],
    ["## Galaxies (LRGB, no moon)\n- M31 12h", "M31 L R G B 3h each when the moon is down"],
    ["## Nebulae HOO 600s\n- M1 4h\n## Autumn (red)\n- M42 1h", "M1 Ha OIII 600s 2h each | M42 1h"],
    ["## Faint ones in 600s\n- M1 4h", "skip: frames"],
    ["Name,Type\nM81 & M82,Galaxies", "M81 & M82"],
    [
      'ra,dec,count\n1.05E+01,41.0,10.0\n8.25E+01,-5,"1,200"',
      "RA 0h42m00s Dec +41d00m00s x 10 | RA 5h30m00s Dec -5d00m00s x 1200",
    ],
    [
      "Name,RA,Dec,Exposure\na,1,2,#DIV/0!\nb,20,2,60\nTotal,31,4,60",
      'skip: frames | "b" RA 20h00m00s Dec +2d00m00s 60s',
    ],
    ["Name,NGC\nSkull Nebula,2237", "Skull Nebula (NGC 2237)"],
    ["Target,Max Alt,Sensor Temp (°C),Deadline\nM31,75,-5,2027-01-31", "M31 cooler -5°C by 2027-01-31 below 75°"],
    ["Target,Last imaged\nM31,2026-01-14", "M31"],
    [
      "Target,Exposure (ms),Count,Done\nM42,500,40,12\nM45,500,40,1",
      "M42 0.5s x 40 (have 0.5s x 12) | M45 0.5s x 40 (have 0.5s x 1)",
    ],
    ["Target,Ha subs,OIII subs,SII subs,Exposure\nM42,20,10,0,300", "M42 Ha 300s x 20; OIII 300s x 10"],
    ["Target,Remaining,Ceiling,Disabled\nM31,4,,\nM33,,75,\nM42,,,true", "skip: frames | skip: limit | skip: on hold"],
    ["Name,RA h,RA m,RA s,Dec d,Dec m,Dec s\na,5,35,17,-0,23,28", '"a" RA 5h35m17s Dec -0d23m28s'],
    ["Name,RA,Dec\na,15,41\nM33,23.5,30.5", '"a" RA 1h00m00s Dec +41d00m00s | M33 RA 1h34m00s Dec +30d30m00s'],
    ["Name,RA/Dec\na,10.5 41.0\nb,82.5 -5.0", '"a" RA 0h42m00s Dec +41d00m00s | "b" RA 5h30m00s Dec -5d00m00s'],
    ["Name,RA,Dec,Epoch\na,1,2,JNow\nb,1,2,", "skip: position | skip: position"],
    ["Name,RA (rad),Dec (rad)\na,1.46,-0.09", "skip: position"],
    [
      "| # | Target | Filter | Exp | # |\n| 1 | M31 | Ha | 300 | 20 |\n| 2 | | B | 60 | 10 |",
      "M31 Ha 300s x 20 | skip: name",
    ],
    ["Name;Min alt;Ha (h);OIII (h);Temp\nM31;40;3;2;-10", "M31 Ha 3h; OIII 2h cooler -10°C above 40°"],
    [
      "Name,Priority,Filter,Exposure,Desired,Accepted\nM31,2,L,120,100,90\nM45,0,L,120,50,0",
      "M31 L 120s x 100 (have L 120s x 90) prio 1 | M45 L 120s x 50 prio 5",
    ],
    [
      "| Object | Type | Start | End | Exposure | Frames | Filter | Gain |\n|---|---|\n| M33 | Galaxy | 20:00 | 22:00 | 60s | 30 | L | 0 |",
      "M33 L 60s x 30 gain 0 from 20:00 to 22:00",
    ],
    [
      "SkySafariObservingListVersion=3.0\nSkyObject=BeginObject\n\tCommonName=Pinwheel\n\tCatalogNumber=M 33\nEndObject=SkyObject",
      "M 33",
    ],
  ])("%j", (text, expected) => expect(echo(text)).toBe(expected));

  test("names the columns that were not read", () => {
    expect(parse("Name,Type,Owner\nM31,Galaxy,Ann").notes).toEqual([
      { cause: "aside", text: expect.stringContaining('"Type"') },
      { cause: "unread", text: expect.stringContaining('"Owner"') },
    ]);
  });
});

describe("settings for the whole list", () => {
  test("Filters:, Rig: and Rules:", () => {
    const list = parse(`- M31 Slot 5 3h
Filters:
- L, R   120s   gain 0
- OIII   600s   gain 100   moon 90° 10d   astrobin 4397
- Slot 5   is Ha
Rig:
- fitted: L-eXtreme
- cooler: -15
- dither: 3
- autofocus: every 20, 2°C
- dark flats: yes
Rules:
- reject: hfr +25%, stars -40%, rms 1.2
- flats: every night
- darks: 90 days
- season_end: March
- min_declination: -30`);
    expect(list).toMatchObject({
      notes: [],
      unreadLimits: [],
      wishes: [{ goals: [{ exposure: { filter: "Slot 5" } }] }],
    });
    expect(list.filters.map((settings) => ({ ...settings, line: undefined }))).toEqual([
      { name: "L", seconds: 120, gain: 0 },
      { name: "R", seconds: 120, gain: 0 },
      { name: "OIII", seconds: 600, gain: 100, moon: { separationDeg: 90, widthDays: 10 }, astrobinId: 4397 },
      { name: "Slot 5", is: "Ha" },
    ]);
    expect(list.rig).toEqual({
      fitted: "L-eXtreme",
      darkFlats: true,
      plan: {
        cooler: { on: true, setpoint_celsius: -15 },
        guiding: { dither_every_n_exposures: 3 },
        autofocus: { every_n_exposures: 20, threshold_celsius: 2 },
      },
    });
    expect(list.rules).toEqual({
      reject: { hfr_percent: 25, stars_percent: 40, rms_arcsec: 1.2 },
      flats: "every night",
      darks: 90,
      season_end: "2027-03-31",
      min_declination: -30,
    });
  });

  test.each([
    ...["max_altitde: 75", "max_altitude: high", "ceiling: 70", "stop at 3am", "never point north"].map(
      (rule) => `Rules:\n- ${rule}`,
    ),
    "Rules:\n- max_altitude: 80 (70 in the east)",
    "Filters:\n- Ha 300",
    "## My rules\n- stop at 3am",
    "- M31\nNever go above 75°.",
    "Rig:\n- cooler: cold",
  ])("%j is an unread limit", (text) => expect(parse(text).unreadLimits).toMatchObject([{ line: 2 }]));

  test.each([
    "Rules:\n- be quiet",
    "Rules:\n- tie_break: luck",
    "Rig:\n- RedCat 51",
    "- M31\nForecast: clear all week",
  ])("%j is only noted", (text) => expect(parse(text)).toMatchObject({ unreadLimits: [], notes: [{ line: 2 }] }));
});
