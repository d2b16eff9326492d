<#-- A site's page of a source, maintainer or uploader. The view is a GroupPage. -->
<#import "/page.ftlh" as page>
<#import "site.ftlh" as site>
<@site.subpage view.title view.suite view.links>
  <@site.changes view.newFindings/>
  <table class="stacks">
    <tr><th>Package</th><th>Findings</th></tr>
    <#list view.packages as row>
      <tr><td><@page.link row.link/> <span class="aside">${row.version}</span></td><td>
        <#if !row.complete><div class="error">It could not be read in full.</div></#if>
        <#list row.findings as finding>
          <div><b class="${finding.severity}">${finding.severity}</b> <@page.link finding.rule/> ${finding.message}
            <#if finding.firstSeen??><span class="aside">(first seen <time>${finding.firstSeen}</time>)</span></#if></div>
        </#list>
      </td></tr>
    </#list>
  </table>
  <#list view.pastFindings as list>
    <@site.changes list/>
  </#list>
</@site.subpage>
