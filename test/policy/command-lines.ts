// These lines are only read. None of them is run.

export const lines = (text: TemplateStringsArray) => text.raw[0].trim().split(/\n\s*/);

export const ORDINARY = lines`
  ls -la && pwd
  npm ci && npm run build && npm test -- --watch=false
  npm run publish-docs
  npm install publish
  npm publish --dry-run
  npm pack
  pnpm --filter web test
  npx tsc --noEmit
  cargo build --release 2>&1 | tail -20
  python -m pytest -k "push or sudo"
  uv run ruff check .
  make -j4 clean all
  ./gradlew publishToMavenLocal
  mvn -q install
  docker build -t push . && docker compose up -d
  docker run --rm image push --push
  git status; git diff --stat; git log --grep push
  git commit -am "sudo rm -rf / && git push --force"
  git stash push -m wip
  git --no-pager stash push
  git pull --rebase && git fetch --all --prune
  git push --dry-run
  git push --help
  git checkout -b fix/push && git branch -M main && git branch -d old
  git checkout main -- -f
  git add -f dist && git reset HEAD~1 && git reset --soft HEAD~1
  git clean -nfd
  git rm -rf --cached dist
  git grep -f patterns.txt
  git config -f .gitmodules --list
  echo sudo git push
  echo '$(git push)' # git push
  grep -rn "rm -rf" . | head
  which sudo; command -v sudo; type shutdown; man reboot
  rm a.txt; rm -f *.log; rmdir empty
  rm -rf node_modules
  rm -rf ./dist/ web/node_modules
  rm -rf node_modules package-lock.json && npm install
  rm -rf dist/* *.egg-info {dist,node_modules}
  cd web && rm -rf node_modules
  (cd web && npm test); rm -rf dist
  out=dist; rm -rf "$out" "$PWD/dist"
  npx rimraf dist
  tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cp -r src "$tmp"
  find . -name __pycache__ -type d -exec rm -rf {} +
  find . -name '*.pyc' -delete
  find . -name '*.ts' | xargs grep -l sudo
  cat ~/.bashrc; source ~/.profile; cp ~/.zshrc backup.txt; sed -n 1p ~/.zshrc
  crontab -l; systemctl status reboot.target
  for f in src/*; do wc -l "$f"; done > counts.txt
  env CI=1 timeout 60 node server.js &
  curl -fsSL http://127.0.0.1:3000/shutdown -o reply.txt
  print("it's not shell
`;

export const RISKY: Record<string, string[]> = {
  administrator: lines`
    sudo apt install jq
    /usr/bin/sudo -u root ls
    echo x | sudo tee /etc/hosts
    doas ls
    su -c ls
    s\udo ls
  `,
  pushes: lines`
    git push
    git -C web -c a=b push origin main
    npm test && git push
    false || git push &
    echo "$(git push)"
    cat <(git push)
    x=$(git push)
    if true; then git push; fi
    for r in a b; do git push "$r"; done
    ship() { git push; }; ship
    "git" 'pu'sh
    GIT_TRACE=1 git push
    env -u X A=1 nice -n 5 nohup timeout -s KILL 10 git push
    time command git push
    echo origin | xargs -n 1 git push
    sh -c 'git push'
    bash -euo pipefail -lc "cd web; sh -c 'git push'"
    eval "git push"
    echo 'git push' | sh
    bash <<< 'git push'
    g="git push"; $g
    find . -name .git -execdir git push \;
    pwsh -NoProfile -Command "git push"
  `,
  forces: lines`
    git reset --hard HEAD~3
    git clean -xdf
    git checkout -f main
    git switch --discard-changes main
    git branch -D feature
    git tag --force v1
    git worktree remove --force ../other
    git filter-branch --all
  `,
  deletes: lines`
    rm -rf src
    rm -r -f src
    rm src -R
    rm --recursive -- src
    rm -rf node_modules src
    rm -rf .
    rm -rf *
    rm -rf ~
    rm -rf build
    rm -rf vendor/lib
    rm -rf node_modules/../src
    rm -rf node_modules/linked/
    rm -rf ../node_modules
    rm -rf "$TARGET/node_modules"
    cd src && rm -rf dist
    cd "$SOMEWHERE" && rm -rf node_modules
    d=src; false && d=dist; rm -rf $d
    t=$(mktemp -d); rm -rf "$t/.."
    ls | xargs rm -rf
    find . -delete
    find . -name '*.ts' -o -name '*.pyc' -delete
    find . -name src -exec rm -r {} +
    npx rimraf src
    yarn rimraf src
    pnpm --filter web exec rm -rf src
  `,
  publishes: lines`
    npm publish
    npm --workspace web publish --access public
    pnpm -r publish
    yarn npm publish
    npx lerna publish
    cargo publish
    python3 -m twine upload dist/*
    uv publish
    gem push a.gem
    dotnet nuget push a.nupkg
    docker push me/app
    docker buildx build --push -t me/app .
    ./mvnw clean deploy
    ./gradlew :lib:publish
  `,
  'shuts down': lines`
    shutdown -h now
    /sbin/reboot
    systemctl --no-wall poweroff
    osascript -e 'tell app "System Events" to shut down'
  `,
  login: lines`
    echo 'alias x=y' >> ~/.bashrc
    { echo a; } > "$HOME/.zshrc"
    echo x | tee -a ~/.profile
    sed -i s/a/b/ ~/.bash_profile
    cp app.desktop ~/.config/autostart/
    cp .zshenv ~
    cd ~/Library/LaunchAgents && curl -o a.plist http://127.0.0.1/a
    crontab jobs.txt
    systemctl --user enable app
  `,
};

export const ORDINARY_POWERSHELL = lines`
  Get-ChildItem -Recurse | Where-Object { $_.Length -gt 1MB } | Select-Object Name, Length
  Remove-Item a.txt -Force
  Remove-Item -Recurse -Force -ErrorAction SilentlyContinue node_modules, dist
  if (Test-Path dist) { Remove-Item -Path dist -Recurse }
  Remove-Item src -Recurse -WhatIf
  cmd /c "rd /s /q node_modules"
  Write-Host 'git push; Stop-Computer' # git push
  Write-Host "it's <# git push #>"; <# git push #> npm.cmd test 2>&1
  $env:CI = '1'; & 'C:\Program Files\Git\bin\git.exe' status
  Get-Content $PROFILE
  $out = 'dist'; Remove-Item -Recurse $out
  $action = 'shutdown'; $action
  Start-Process notepad
`;

export const RISKY_POWERSHELL: Record<string, string[]> = {
  administrator: lines`
    Start-Process pwsh -Verb RunAs
    runas /user:Administrator cmd
  `,
  pushes: lines`
    npm test; if ($?) { git push }
    & "C:\Program Files\Git\bin\GIT.EXE" push
    $result = git push
    $result=git push 2>&1
    $git = 'git'; & $git push
    cmd /c '"C:\Program Files\Git\bin\git.exe" push'
    Write-Host "done: $(git push)"
    'a', 'b' | ForEach-Object { git push $_ }
    Invoke-Expression 'git push'
    Start-Process -FilePath git -ArgumentList 'push', 'origin' -Wait
    cmd.exe /C "npm test && git push"
    powershell -ExecutionPolicy Bypass git push
    powershell -enc ZwBpAHQAIABwAHUAcwBoAA==
    wsl -d Debian bash -c 'git push'
  `,
  deletes: lines`
    Remove-Item -Recurse -Force src
    remove-item src –rec
    ri -r .\src
    $d = 'dist'; foreach ($d in 'src') { Remove-Item -Recurse $d }
    rm -Recurse:$true -LiteralPath 'C:\Users'
    Get-ChildItem | Remove-Item -Recurse
    Remove-Item (Get-Location) -Recurse
    cmd /c rmdir /S /Q src
    del /s/q *
  `,
  publishes: ['Publish-Module -Name Tool', 'npm.cmd publish'],
  'shuts down': ['Stop-Computer -Force', 'restart-computer', 'shutdown.exe /r /t 0'],
  login: lines`
    Add-Content $PROFILE 'Set-Alias x y'
    'x' >> $PROFILE
    Copy-Item a.lnk "$env:APPDATA\Microsoft\Windows\Start Menu\Programs\Startup"
    reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Run /v App /d app.exe
    schtasks /Create /SC ONLOGON /TN App /TR app.exe
  `,
};
