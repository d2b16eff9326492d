<#-- A site's page of one GPU. The view is a GpuPage. -->
<#import "/page.ftlh" as page>
<#import "site.ftlh" as site>
<@site.subpage view.gpu view.suite>
  <p>${view.products}</p>
  <#list view.overlayEffects as effect>
    <p><b>It ${effect.verb}:</b> ${effect.packages?join(" ")}</p>
  </#list>
  <#list view.groups as group>
    <h2>${group.answer} (${group.packageCount})</h2>
    <table class="stacks">
      <tr><th>Package</th><th>Why</th><th>Size of its code for this GPU</th></tr>
      <#list group.rows as row>
        <tr><td><@page.link row.link/></td><td>${row.why}</td><td>${row.codeSize}</td></tr>
      </#list>
    </table>
  </#list>
</@site.subpage>
