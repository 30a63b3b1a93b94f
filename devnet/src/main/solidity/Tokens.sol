// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";

/// Calls itself USDC, holds nothing, and logs whatever transfer it is told to.
contract FakeToken {
    string public constant name = "USD Coin";
    string public constant symbol = "USDC";
    uint8 public constant decimals = 6;

    event Transfer(address indexed from, address indexed to, uint256 value);

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        emit Transfer(from, to, value);
        return true;
    }
}

/// The other side of the Uniswap pair.
contract OtherToken is ERC20("Other Token", "OTHER") {
    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

contract Vault is ERC4626 {
    constructor(IERC20 asset) ERC20("Vault Share", "SHARE") ERC4626(asset) {}
}
