<?xml version="1.0" encoding="utf-8"?>
<!-- Sample data: the service and its notices are made up. -->
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB">
  <id>tag:ferries.example.org,2026:notices</id>
  <title>Harbour Ferries: service notices</title>
  <subtitle>Changes to sailings, piers and fares</subtitle>
  <link rel="self" type="application/atom+xml" href="https://ferries.example.org/notices.atom"/>
  <updated>2026-11-23T06:40:00Z</updated>
  <author>
    <name>Harbour Ferries operations</name>
  </author>

  <entry>
    <id>tag:ferries.example.org,2026:notices/214</id>
    <title>Gale warning: no sailings to the outer islands after 14:00</title>
    <link href="https://ferries.example.org/notices/214"/>
    <category term="disruption"/>
    <updated>2026-11-23T06:40:00Z</updated>
    <summary>Gusts of 50 knots are forecast. Today's tickets are valid on any sailing this week.</summary>
  </entry>

  <entry>
    <id>tag:ferries.example.org,2026:notices/213</id>
    <title>North Pier waiting room &amp; caf&#233; reopen</title>
    <link href="https://ferries.example.org/notices/213"/>
    <category term="facilities"/>
    <updated>2026-11-16T09:00:00Z</updated>
    <summary type="html"><![CDATA[The roof is mended. Both are open <b>every day</b> from 06:30.]]></summary>
  </entry>

  <entry>
    <id>tag:ferries.example.org,2026:notices/212</id>
    <title>Low spring tide: the 07:15 takes foot passengers only</title>
    <link href="https://ferries.example.org/notices/212"/>
    <category term="disruption"/>
    <updated>2026-11-09T17:25:00Z</updated>
    <summary>The ramp is too steep for vehicles at low water. Drivers have been moved to the 09:45.</summary>
  </entry>

  <entry>
    <id>tag:ferries.example.org,2026:notices/211</id>
    <title>The winter timetable starts on 1 November</title>
    <link href="https://ferries.example.org/notices/211"/>
    <link rel="enclosure" type="application/pdf" length="184320" href="https://ferries.example.org/winter.pdf"/>
    <category term="timetable"/>
    <updated>2026-10-19T12:00:00Z</updated>
    <summary>Crossings run every 90 minutes, and the last leaves North Pier at 19:30.</summary>
  </entry>
</feed>
